// Small JSON replies compressed one by one, then a large log decompressed as a stream.
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(5000);
const gzip = promisify(zlib.gzip);
const rows = (count) => Array.from({ length: count }, (_, id) => ({ id, name: `user ${id % 50}` }));

async function main() {
  let total = 0;
  const reply = JSON.stringify(rows(60));
  for (let i = 0; i < COUNT; i++) total += (await gzip(reply)).length;

  const log = zlib.gzipSync(JSON.stringify(rows(100_000)), { level: 1 });
  for (let i = 0; i < scaled(40); i++) {
    for await (const chunk of zlib.createGunzip().end(log)) total += chunk.length;
  }
  console.log(total);
}
main();
