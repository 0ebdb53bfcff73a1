// Waves of timers and immediates that are given their data as arguments.
const { scaled } = require('./support/scale.cjs');

const WAVE = 20_000;
let waves = scaled(60);
let left = 0;
let sum = 0;
function add(value, weight) {
  sum += value * weight;
  if (--left > 0) return;
  if (--waves > 0) wave();
  else console.log(sum);
}
const onTimer = (value) => setImmediate(add, value, 2);
function wave() {
  for (left = 0; left < WAVE; left++) setTimeout(onTimer, 1, left);
}
wave();
