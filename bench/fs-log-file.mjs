// JSON lines written to a file with back-pressure, then read back line by line and by position.
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import readline from 'node:readline';
import { scaled } from './support/scale.cjs';

const file = `${fs.mkdtempSync(`${os.tmpdir()}/bench-`)}/log`;
const log = fs.createWriteStream(file);
for (let id = 0, count = scaled(400_000); id < count; id++) {
  if (!log.write(`{"id":${id},"level":"info","message":"request served"}\n`))
    await once(log, 'drain');
}
await once(log.end(), 'close');
let sum = 0;
for await (const line of readline.createInterface({ input: fs.createReadStream(file) }))
  sum += line.length;
const handle = await fs.promises.open(file);
const page = Buffer.alloc(64);
for (let i = 0, count = scaled(10_000); i < count; i++)
  sum += (await handle.read(page, 0, 64, i)).bytesRead;
await handle.close();
fs.rmSync(file.slice(0, -4), { recursive: true });
console.log(sum);
