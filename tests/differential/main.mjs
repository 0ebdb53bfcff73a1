// main.mjs node|page FIRST_SEED COUNT: compares bucle with the real host on generated programs.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { hosts } from './hosts.mjs';

const [name, first, count] = process.argv.slice(2);
using folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'bucle-differential-'));
const host = await hosts[name]();
const tally = { same: 0, legal: 0, different: 0 };
const seeds = Array.from({ length: count }, (_, index) => Number(first) + index).values();
async function work() {
  for (const seed of seeds) {
    const verdict = await host.check(folder.path, seed);
    if (!(verdict in tally)) console.log(`${verdict}\n`);
    tally[verdict in tally ? verdict : 'different']++;
  }
}
await Promise.all(Array.from({ length: host.lanes }, work));
await host.close();
console.log(tally);
process.exitCode = tally.different === 0 ? 0 : 1;
