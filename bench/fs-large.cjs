// A 32 MB file, copied through streams and read back, both in chunks and whole.
const fs = require('node:fs');
const { pipeline } = require('node:stream/promises');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(32 << 20);
const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/bench-`);
(async () => {
  await fs.promises.writeFile(`${folder}/in`, Buffer.alloc(COUNT, 'a line of text\n'));
  await pipeline(fs.createReadStream(`${folder}/in`), fs.createWriteStream(`${folder}/out`));
  let sum = 0;
  for (let round = 0; round < 4; round++) {
    for await (const chunk of fs.createReadStream(`${folder}/out`)) sum += chunk.length + chunk[0];
    sum += (await fs.promises.readFile(`${folder}/out`, 'utf8')).lastIndexOf('line');
  }
  fs.rmSync(folder, { recursive: true });
  console.log(sum);
})();
