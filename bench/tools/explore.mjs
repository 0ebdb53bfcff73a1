// explore.mjs [DELAYER.cjs]: the search's rate, virtual timers against fake ones, and the runs to
// the first failure in each race. DELAYER is a module that adds random delays to Node, to compare.
import fs from 'node:fs';
import path from 'node:path';
import { explore } from '../../tests/support/explore.mjs';
import { programsIn, root, run, runNode } from '../../tests/support/run.mjs';

const here = (name) => path.join(import.meta.dirname, '../support', name);

async function millisecondsOf(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const program = here('timers-and-reads.cjs');
const startNode = await millisecondsOf(async () => {
  for (let i = 0; i < 50; i++) await runNode([program]);
});
console.log(`starting Node for each run: ${(50_000 / startNode).toFixed(0)} runs a second`);
for (const jobs of ['1', '2']) {
  const ms = await millisecondsOf(() => explore(['--runs', '3000', '--jobs', jobs, program]));
  console.log(`explore --jobs ${jobs}: ${(3_000_000 / ms).toFixed(0)} runs a second`);
}

const timers = here('million-sleeps.cjs');
const virtual = await millisecondsOf(() => run(['--clock', 'virtual', timers]));
const env = { NODE_PATH: path.join(root, 'tests/packages/node_modules') };
const faked = await millisecondsOf(() => runNode([timers, 'fake'], { env, timeout: 600_000 }));
console.log(
  `a million timers: ${virtual.toFixed(0)} ms virtual, ${faked.toFixed(0)} ms with fake-timers`,
);

const [delayer] = process.argv.slice(2).map((file) => fs.realpathSync(file));
const MOST_DELAYED_RUNS = 100;

async function runsToFailureWithDelays(name, cwd) {
  for (let runs = 1; runs <= MOST_DELAYED_RUNS; runs++) {
    if ((await runNode(['--require', delayer, name], { cwd })).code !== 0) return runs;
  }
  return `over ${MOST_DELAYED_RUNS}`;
}

for (const { name, cwd } of programsIn('tests/cases/races')) {
  if (!name.includes('.buggy.')) continue;
  const { firstFailure } = await explore(['--runs', '1000', name], { cwd });
  const other = delayer ? `, random delays ${await runsToFailureWithDelays(name, cwd)}` : '';
  console.log(`${name}: explore ${firstFailure}${other}`);
}
