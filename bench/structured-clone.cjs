// Values that are too large for the short path, cloned on one thread.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(100_000);
class Point {
  x = 1;
  y = 2;
}
const value = {
  text: 'word '.repeat(40),
  index: new Map([['first', new Point()]]),
  points: Array.from({ length: 8 }, () => new Point()),
};
let sum = 0;
for (let round = 0; round < COUNT; round++) sum += structuredClone(value).points.length;
console.log(sum);
