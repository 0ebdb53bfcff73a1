// Sixteen readers that fetch pages of one open file, as a database would.
const fs = require('node:fs');
const { scaled } = require('./support/scale.cjs');

const PAGE = 4096;
const PAGES = 500;
const COUNT = scaled(8000);
const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/bench-`);
fs.writeFileSync(`${folder}/pages`, Buffer.alloc(PAGE * PAGES, 1));

async function reader(file) {
  const page = Buffer.alloc(PAGE);
  let sum = 0;
  for (let i = 0; i < COUNT; i++) {
    sum += (await file.read(page, 0, PAGE, (i % PAGES) * PAGE)).bytesRead + page[0];
  }
  return sum;
}
fs.promises.open(`${folder}/pages`).then(async (file) => {
  const sums = await Promise.all(Array.from({ length: 16 }, () => reader(file)));
  await file.close();
  fs.rmSync(folder, { recursive: true });
  console.log(sums.reduce((a, b) => a + b));
});
