import fs from 'node:fs';
import path from 'node:path';
import { explore } from '../support/explore.mjs';
import { run } from '../support/run.mjs';

const LONGEST_SEARCH = 20 * 60_000;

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
  const oneLine = (output) => output.replaceAll('\n', ', ');
  const difference = (finding) =>
    `${name}\n${source}\nthe real host: ${oneLine(real)}\nbucle:         ${oneLine(plain)}\n${finding}`;
  let orders;
  for (const runs of ['20', '150', '3000']) {
    const search = explore(['--runs', runs, file], { timeout: LONGEST_SEARCH });
    const report = await search.catch((error) => ({ error }));
    if (report.error) return difference(`the search gave no report: ${report.error.message}`);
    orders = report.outcomes.map(({ stdout }) => stdout);
    if (orders.includes(real) && orders.includes(plain)) return 'legal';
  }
  return difference(
    `the search lacks ${orders.includes(real) ? "bucle's" : "the real host's"} order`,
  );
}
