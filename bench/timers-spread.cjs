// A million pending timers with 100 different durations, each with its own closure.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(1_000_000);
let fired = 0,
  sum = 0;
for (let i = 0; i < COUNT; i++) {
  setTimeout(
    () => {
      sum += i;
      if (++fired === COUNT) console.log(sum);
    },
    1 + ((i * 37) % 100),
  );
}
