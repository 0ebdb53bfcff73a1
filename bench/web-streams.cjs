// One long web stream through a transform, then many short ones such as response bodies.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(200_000);
async function main() {
  let next = 0;
  let sum = 0;
  const add = (n) => {
    sum += n;
  };
  const numbers = new ReadableStream({
    pull: (controller) => (next < COUNT ? controller.enqueue(next++) : controller.close()),
  });
  const doubler = new TransformStream({ transform: (n, controller) => controller.enqueue(n * 2) });
  await numbers.pipeThrough(doubler).pipeTo(new WritableStream({ write: add }));

  for (let i = 0; i < scaled(30_000); i++) {
    const body = new ReadableStream({
      type: 'bytes',
      start(controller) {
        controller.enqueue(new Uint8Array(100));
        controller.close();
      },
    });
    for await (const chunk of body) sum += chunk.length;
  }
  console.log(sum);
}
main();
