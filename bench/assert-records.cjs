// A test suite's deep comparisons of records.
const assert = require('node:assert');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(100_000);
const order = (id) => ({
  id,
  placed: new Date(id),
  customer: { name: `buyer ${id}`, tags: ['new', 'mobile'] },
  lines: [1, 2, 3].map((count) => ({ sku: `sku-${count}`, count })),
});
let checksum = 0;
for (let i = 0; i < COUNT; i++) {
  assert.deepStrictEqual(order(i), order(i));
  checksum += i;
}
console.log(checksum);
