// The same operations through the synchronous, callback and promise APIs, with their errors.
const fs = require('node:fs');
const os = require('node:os');
const { pipeline } = require('node:stream/promises');
const { promisify } = require('node:util');

const APIS = {
  sync: (name, ...args) => fs[`${name}Sync`](...args),
  callback: (name, ...args) => promisify(fs[name])(...args),
  promise: (name, ...args) => fs.promises[name](...args),
};
const STEPS = [
  ['mkdir', 'a/b/c', { recursive: true }],
  ['writeFile', 'a/text', 'héllo'],
  ['appendFile', 'a/text', '21', 'hex'],
  ['readFile', 'a/text', 'utf8'],
  ['readFile', 'missing'],
  ['writeFile', 'a/text', '', { flag: 'wx' }],
  ['mkdir', 'a/text/under', { recursive: true }],
  ['symlink', 'text', 'a/link'],
  ['readlink', 'a/link', 'buffer'],
  ['truncate', 'a/link', 3],
  ['cp', 'a', 'copy', { recursive: true }],
  ['readFile', 'copy/text'],
  ['readdir', 'copy', { recursive: true }],
  ['rename', 'missing', 'other'],
  ['rmdir', 'a'],
  ['rm', 'a'],
  ['rm', 'a', { recursive: true }],
  ['stat', 'a'],
  ['access', 'nul\0'],
  ['readdir', '.'],
];

async function main(root) {
  for (const [api, call] of Object.entries(APIS)) {
    process.chdir(fs.mkdtempSync(`${root}/`));
    for (const step of STEPS) {
      try {
        console.log(api, step[0], await call(...step));
      } catch ({ code, errno, syscall, path, dest }) {
        console.log(api, step[0], code, errno, syscall, path, dest);
      }
    }
  }
  console.log(fs.globSync(['**/t*', '*/b/**'], { exclude: ['**/c'] }).sort());

  fs.writeFileSync('large', 'line\n'.repeat(40_000));
  await pipeline(fs.createReadStream('large', { start: 2 }), fs.createWriteStream('piped'));
  const handle = await fs.promises.open('piped', 'r+');
  console.log(await handle.write('N', 0), await handle.read(Buffer.alloc(4), 0, 4, 0));
  const pending = handle.stat();
  await handle.close();
  console.log((await pending).size, handle.fd, await handle.stat().catch(({ code }) => code));

  // The job outlives the buffer that it reads into.
  const memory = new ArrayBuffer(200_000);
  const fd = fs.openSync('large');
  const reading = promisify(fs.read)(fd, new Uint8Array(memory), 0, 200_000, 0);
  memory.transfer();
  console.log((await reading).bytesRead);
  fs.closeSync(fd);

  const watcher = fs.watch('copy');
  fs.unlinkSync('copy/text');
  console.log(await new Promise((resolve) => watcher.once('change', (...event) => resolve(event))));
  watcher.close();
}

const root = fs.mkdtempSync(`${os.tmpdir()}/fs-`);
main(root).finally(() => fs.rmSync(root, { recursive: true }));
