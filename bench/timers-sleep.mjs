// Two thousand jobs that sleep between steps, each sleep tied to its job's signal.
import { setTimeout as sleep } from 'node:timers/promises';
import { scaled } from './support/scale.cjs';

async function job(id) {
  const { signal } = new AbortController();
  let sum = 0;
  for (let step = 0; step < scaled(100); step++) sum += await sleep(1, id, { signal });
  return sum;
}
const sums = await Promise.all(Array.from({ length: 2000 }, (_, id) => job(id)));
console.log(sums.reduce((a, b) => a + b));
