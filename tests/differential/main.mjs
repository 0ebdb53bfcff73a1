// main.mjs node|page FIRST_SEED COUNT: compares bucle with the real host on generated programs.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { hosts } from './hosts.mjs';

const [name, first, count] = process.argv.slice(2);
using folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'bucle-differential-'));
const host = await hosts[name]();
const tally = { same: 0, legal: 0, different: 0 };
for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
  const verdict = await host.check(folder.path, seed);
  if (!(verdict in tally)) console.log(`${verdict}\n`);
  tally[verdict in tally ? verdict : 'different']++;
}
await host.close();
console.log(tally);
process.exitCode = tally.different === 0 ? 0 : 1;
