// Concurrency, priorities, a timeout and an abort.
import PQueue from 'p-queue';

const queue = new PQueue({ concurrency: 2, autoStart: false });
const turn = () => new Promise(setImmediate);
queue.addEventListener('idle', () => console.log('idle'));

const results = [0, 2, 1, 3].map((priority) =>
  queue.add(
    async () => {
      console.log('start', priority, queue.pending, queue.size);
      await turn();
      return priority * 10;
    },
    { priority },
  ),
);
queue.start();
console.log(await Promise.all(results));

const never = () => new Promise(() => {});
await queue.add(never, { timeout: 5 }).catch((error) => console.log(error.name));
const controller = new AbortController();
setImmediate(() => controller.abort());
await queue.add(never, { signal: controller.signal }).catch((error) => console.log(error.name));
