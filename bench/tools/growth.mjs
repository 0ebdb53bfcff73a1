// growth.mjs: CPU time and peak memory at a usual size and at ten times that, beyond those of a
// run of size 1. Each is the least of three runs. It fails if either grows much faster than the work.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { bucle } from '../../tests/support/run.mjs';
import { cpuOfChildren } from '../support/cpu.mjs';

/** Ten times, with room for caches that the larger size outgrows. Quadratic work would give 100. */
const MOST_GROWTH = 15;
const inBench = (name) => path.join(import.meta.dirname, '..', name);
using folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'bucle-growth-'));

function pageOf(count) {
  const page = path.join(folder.path, 'nodes.html');
  const source = fs.readFileSync(inBench('pages/nodes.html'), 'utf8');
  fs.writeFileSync(page, source.replace(/COUNT = \d+/, `COUNT = ${count}`));
  return page;
}

const population = (kind) => (count) => ({
  args: [inBench('support/population.cjs'), kind, count],
});
const trace = ['trace', '--html', path.join(folder.path, 'trace.html')];
const SUBJECTS = [
  ['timers', 100_000, population('timers')],
  ['connections', 900, population('connections')],
  ['workers', 20, population('workers')],
  ['modules', 3000, (count) => ({ args: [inBench('load-modules.mjs')], SCALE: count / 3000 })],
  ['DOM nodes', 2000, (count) => ({ args: [pageOf(count)] })],
  [
    'trace steps',
    300_000,
    (count) => ({ args: [...trace, inBench('support/steps.cjs'), 'immediates', count] }),
  ],
];

async function measure({ args, ...env }) {
  const before = cpuOfChildren();
  const child = spawn(bucle, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  let peakKB = 0;
  const watch = setInterval(() => {
    const status = fs.readFileSync(`/proc/${child.pid}/status`, 'utf8');
    peakKB = /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? peakKB;
  }, 2);
  const [code] = await once(child, 'exit');
  clearInterval(watch);
  if (code !== 0) throw new Error(`bucle ${args.join(' ')} ended with ${code}`);
  return { ms: (cpuOfChildren() - before) / 1000, MB: peakKB / 1024 };
}

console.log(
  `| What | Usual size | CPU ms | At ten times | MB | At ten times |\n|${' --- |'.repeat(6)}`,
);
for (const [name, usual, runOf] of SUBJECTS) {
  const samples = [[], [], []];
  for (let round = 0; round < 3; round++) {
    for (const [index, count] of [1, usual, 10 * usual].entries()) {
      samples[index].push(await measure(runOf(count)));
    }
  }
  const cells = ['ms', 'MB'].flatMap((unit) => {
    const [least, ...sizes] = samples.map((runs) => Math.min(...runs.map((run) => run[unit])));
    const [small, large] = sizes.map((figure) => figure - least);
    if (large / small > MOST_GROWTH) process.exitCode = 1;
    return [small.toFixed(0), `${large.toFixed(0)} (${(large / small).toFixed(1)}x)`];
  });
  console.log(`| ${[name, usual.toLocaleString('en'), ...cells].join(' | ')} |`);
}
