// A test suite's deep comparisons of records.
const assert = require('node:assert');

const order = (id) => ({
  id,
  placed: new Date(id),
  customer: { name: `buyer ${id}`, tags: ['new', 'mobile'] },
  lines: [1, 2, 3].map((count) => ({ sku: `sku-${count}`, count })),
});
let checksum = 0;
for (let i = 0; i < 100_000; i++) {
  assert.deepStrictEqual(order(i), order(i));
  checksum += i;
}
console.log(checksum);
