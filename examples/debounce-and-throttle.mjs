// Two ways to thin out a burst of events. A debounce acts once the burst has paused. A throttle
// acts at once, and then ignores events for a while.
import { setTimeout as sleep } from 'node:timers/promises';

function debounce(act, quietMs) {
  let timer;
  return (value) => {
    clearTimeout(timer);
    timer = setTimeout(act, quietMs, value);
  };
}

function throttle(act, restMs) {
  let resting = false;
  return (value) => {
    if (resting) return;
    resting = true;
    setTimeout(() => {
      resting = false;
    }, restMs);
    act(value);
  };
}

const search = debounce((text) => console.log(`debounced: search for "${text}"`), 300);
const announce = throttle((text) => console.log(`throttled: typing, at "${text}"`), 250);

let text = '';
for (const word of ['red', ' fox']) {
  for (const letter of word) {
    text += letter;
    search(text);
    announce(text);
    await sleep(10);
  }
  await sleep(400);
}
