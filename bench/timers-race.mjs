// Each operation races a deadline, and wins.
import { scaled } from './support/scale.cjs';

function withDeadline(work, ms) {
  let timer;
  const deadline = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error('late')), ms);
  });
  return Promise.race([work, deadline]).finally(() => clearTimeout(timer));
}
const COUNT = scaled(5000);
async function client() {
  let sum = 0;
  for (let i = 0; i < COUNT; i++) {
    sum += await withDeadline(new Promise((resolve) => setImmediate(resolve, 1)), 5000 + (i % 50));
  }
  return sum;
}
console.log((await Promise.all(Array.from({ length: 100 }, client))).reduce((a, b) => a + b));
