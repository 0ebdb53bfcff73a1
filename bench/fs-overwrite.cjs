// Sixteen jobs that each save their state over the same small file again and again.
const fs = require('node:fs');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(300);
const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/bench-`);
async function job(id) {
  for (let step = 0; step < COUNT; step++) {
    await fs.promises.writeFile(`${folder}/${id}`, JSON.stringify({ step, log: 'x'.repeat(1000) }));
  }
  return JSON.parse(await fs.promises.readFile(`${folder}/${id}`)).step;
}
Promise.all(Array.from({ length: 16 }, (_, id) => job(id))).then((steps) => {
  fs.rmSync(folder, { recursive: true });
  console.log(steps.join());
});
