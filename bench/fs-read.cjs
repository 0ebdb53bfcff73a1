// Small files read through the promise API, 32 at a time.
const fs = require('node:fs');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(40_000);
const folder = fs.mkdtempSync(require('node:path').join(require('node:os').tmpdir(), 'bench-'));
for (let i = 0; i < 64; i++) fs.writeFileSync(`${folder}/${i}`, 'x'.repeat(2048 + i));
let started = 0,
  bytes = 0;
async function reader() {
  while (started < COUNT) {
    const text = await fs.promises.readFile(`${folder}/${started++ % 64}`, 'utf8');
    bytes += text.length;
  }
}
Promise.all(Array.from({ length: 32 }, reader)).then(() => {
  fs.rmSync(folder, { recursive: true });
  console.log(bytes);
});
