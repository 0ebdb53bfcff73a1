// A build tool's pass over small files: callbacks to write them, then one awaited step after another.
const fs = require('node:fs');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(500);
const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/bench-`);
let left = COUNT;
for (let i = 0; i < COUNT; i++) {
  fs.writeFile(`${folder}/${i}.js`, `export default ${i};\n`.repeat(20), (error) => {
    if (error) throw error;
    if (--left === 0) scan();
  });
}
async function scan() {
  let bytes = 0;
  for (let round = 0; round < 10; round++) {
    for (const name of await fs.promises.readdir(folder)) {
      const file = `${folder}/${name}`;
      bytes += (await fs.promises.stat(file)).size + (await fs.promises.readFile(file)).length;
      bytes += fs.statSync(file).size + fs.readFileSync(file, 'utf8').length;
    }
  }
  await fs.promises.rm(folder, { recursive: true });
  console.log(bytes);
}
