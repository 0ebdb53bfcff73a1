// steps.cjs SHAPE COUNT: that many steps which do nothing, each asked for by the one before.
const [shape, count] = process.argv.slice(2);
let left = Number(count);

function chain(schedule, width = 1) {
  function step() {
    if (--left >= width) schedule(step);
  }
  for (let i = 0; i < width; i++) schedule(step);
}

const shapes = {
  // One at a time, these would mostly wait.
  timers: () => chain((step) => setTimeout(step, 1), 10_000),
  immediates: () => chain(setImmediate),
  ticks: () => chain(process.nextTick),
  reactions: () => chain((step) => void Promise.resolve().then(step)),
  async awaits() {
    const nothing = async () => {};
    while (left-- > 0) await nothing();
  },
};
shapes[shape]();
