// setInterval does not wait for an async callback, so slow requests pile up. A loop that sleeps
// after each answer has only ever one. Try: bucle doctor overlapping-polls.mjs
import { setTimeout as sleep } from 'node:timers/promises';

const ROUNDS = 3;
let inFlight = 0;

async function askSlowServer(style) {
  console.log(`${style}: ${++inFlight} in flight`);
  await sleep(250);
  inFlight--;
}

for (let round = 0; round < ROUNDS; round++) {
  await askSlowServer('loop');
  await sleep(20);
}

let rounds = 0;
const timer = setInterval(async () => {
  if (++rounds === ROUNDS) clearInterval(timer);
  await askSlowServer('interval');
}, 20);
