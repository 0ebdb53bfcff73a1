// The four ways to wait for several promises. None of them cancels the work that it gives up on.
import { setTimeout as sleep } from 'node:timers/promises';

function askMirrors() {
  const broken = sleep(10).then(() => Promise.reject(new Error('north is down')));
  return [sleep(90, 'south'), broken, sleep(50, 'east')];
}

for (const name of ['race', 'any', 'all', 'allSettled']) {
  const mirrors = askMirrors();
  try {
    const result = await Promise[name](mirrors);
    console.log(`${name}: ${name === 'any' ? result : result.map(({ status }) => status)}`);
  } catch (error) {
    console.log(`${name}: rejected, ${error.message}`);
  }
  console.log(`  ${await mirrors[0]} still answered`);
}
