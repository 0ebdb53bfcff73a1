import fs from 'node:fs';
import path from 'node:path';
import { explore } from '../support/explore.mjs';
import { run } from '../support/run.mjs';

/**
 * Runs `source` on bucle and through `judge`, which resolves to the real host's output. Resolves to
 * 'same'; to 'legal' if they differ but the search has both orders; or else to a description.
 */
export async function compare(folder, name, source, judge) {
  const file = path.join(folder, name);
  fs.writeFileSync(file, source);
  const real = await judge(file);
  const plain = (await run([file])).stdout;
  if (real === plain && real !== '') return 'same';
  let orders;
  for (const runs of ['20', '150', '3000']) {
    orders = (await explore(['--runs', runs, file])).outcomes.map(({ stdout }) => stdout);
    if (orders.includes(real) && orders.includes(plain)) return 'legal';
  }
  const oneLine = (output) => output.replaceAll('\n', ', ');
  return `${name}\n${source}\nthe real host: ${oneLine(real)}\nbucle:         ${oneLine(plain)}\nthe search lacks ${orders.includes(real) ? "bucle's" : "the real host's"} order`;
}
