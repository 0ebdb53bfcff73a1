// An access log: strings and numbers, format strings, and now and then an object.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(150_000);
let checksum = 0;
for (let i = 0; i < COUNT; i++) {
  const path = `/orders/${i % 1000}`;
  console.log('GET', path, 200, (i % 97) / 4);
  if (i % 10 === 0) console.log('%s took %d ms', path, i % 300);
  if (i % 100 === 0) console.log({ path, user: { id: i, roles: ['buyer'] } });
  checksum += path.length;
}
console.log(checksum);
