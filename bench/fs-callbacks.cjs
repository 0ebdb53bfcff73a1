// Sixteen jobs that each write, append to, inspect, read and remove a file, with callbacks.
const fs = require('node:fs');
const { scaled } = require('./support/scale.cjs');

const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/bench-`);
let left = scaled(5000);
let bytes = 0;
const orThrow = (next) => (error, value) => {
  if (error) throw error;
  next(value);
};
function job() {
  if (left-- <= 0) return;
  const file = `${folder}/${left}`;
  const read = orThrow(({ size }) =>
    fs.readFile(
      file,
      orThrow((data) => remove(size + data.length)),
    ),
  );
  const remove = (count) => {
    bytes += count;
    fs.unlink(file, orThrow(job));
  };
  fs.writeFile(
    file,
    'head\n'.repeat(100),
    orThrow(() =>
      fs.appendFile(
        file,
        'tail\n',
        orThrow(() => fs.stat(file, read)),
      ),
    ),
  );
}
for (let i = 0; i < 16; i++) job();
process.on('exit', () => {
  fs.rmdirSync(folder);
  console.log(bytes);
});
