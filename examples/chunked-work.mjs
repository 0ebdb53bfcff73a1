// The same work in one piece and in slices. Only the slices let anything else run meanwhile.
import { setImmediate as nextTurn } from 'node:timers/promises';

function isPrime(number) {
  for (let divisor = 2; divisor * divisor <= number; divisor++) {
    if (number % divisor === 0) return false;
  }
  return true;
}

async function countPrimes(below, sliceLength) {
  let primes = 0;
  for (let number = 2; number < below; number++) {
    if (isPrime(number)) primes++;
    if (number % sliceLength === 0) await nextTurn();
  }
  return primes;
}

for (const sliceLength of [Infinity, 250]) {
  let beats = 0;
  const heartbeat = setInterval(() => beats++, 1);
  const primes = await countPrimes(1_000_000, sliceLength);
  clearInterval(heartbeat);
  console.log(`slices of ${sliceLength}: ${primes} primes, heartbeat ${beats ? 'ran' : 'stopped'}`);
}
