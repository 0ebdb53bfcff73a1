// An access log: strings and numbers, format strings, and now and then an object.
let checksum = 0;
for (let i = 0; i < 150_000; i++) {
  const path = `/orders/${i % 1000}`;
  console.log('GET', path, 200, (i % 97) / 4);
  if (i % 10 === 0) console.log('%s took %d ms', path, i % 300);
  if (i % 100 === 0) console.log({ path, user: { id: i, roles: ['buyer'] } });
  checksum += path.length;
}
console.log(checksum);
