// `readFile` gets all of a file, whatever its size and whether or not it knows it.
const fs = require('node:fs');

const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/sizes-`);
for (const size of [0, 1, 511, 512, 4096, 4097, 16_383, 16_384, 16_385, 100_001]) {
  fs.writeFileSync(`${folder}/text`, Buffer.alloc(size, 'aé'));
  const text = fs.readFileSync(`${folder}/text`, 'utf8');
  console.log(size, text.length, text.slice(-2));
}
fs.rmSync(folder, { recursive: true });
// The kernel gives this one about a page at a time, and its last entry is near the stack.
console.log(fs.readFileSync('/proc/self/smaps', 'utf8').includes('[stack]'));
