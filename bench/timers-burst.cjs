// Many timers of one duration, created in waves of 30,000.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(3_000_000);
let fired = 0;
const onTimer = () => {
  if (++fired === COUNT) console.log(fired);
  else if (fired % 30_000 === 0) wave();
};
const wave = () => {
  for (let i = 0; i < 30_000; i++) setTimeout(onTimer, 0);
};
wave();
