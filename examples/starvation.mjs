// Awaiting a value that is ready never returns to the loop, so no timer can end the wait.
// Try: bucle doctor starvation.mjs
import { setImmediate as nextTurn } from 'node:timers/promises';

async function waitForTimer(pause) {
  let rang = false;
  setTimeout(() => {
    rang = true;
  }, 1);
  for (const end = Date.now() + 300; !rang && Date.now() < end; ) await pause();
  return rang ? 'the timer rang' : 'gave up after 300 ms';
}

console.log('with microtasks:', await waitForTimer(() => Promise.resolve()));
console.log('with turns of the loop:', await waitForTimer(nextTurn));
