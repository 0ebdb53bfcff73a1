// trace.mjs: the CPU time that `bucle trace --html` adds to each step, writing the page included.
import path from 'node:path';
import { run } from '../../tests/support/run.mjs';
import { cpuOfChildren } from '../support/cpu.mjs';
import { median } from '../support/median.mjs';

const PROGRAM = path.join(import.meta.dirname, '../support/steps.cjs');
const SHAPES = ['timers', 'immediates', 'ticks', 'reactions', 'awaits'];
const COUNTS = [100_000, 1_000_000];
const ROUNDS = 3;

async function cpuOf(args) {
  const before = cpuOfChildren();
  const { code, stderr } = await run(args, { timeout: 300_000 });
  if (code !== 0) throw new Error(stderr);
  return cpuOfChildren() - before;
}

async function costOfStep(shape, count) {
  const program = [PROGRAM, shape, String(count)];
  const costs = [];
  for (let round = 0; round < ROUNDS; round++) {
    const traced = await cpuOf(['trace', '--html', '/dev/null', ...program]);
    costs.push((traced - (await cpuOf(program))) / count);
  }
  return median(costs);
}

console.log(`| µs a step | ${COUNTS.map((count) => `${count} steps`).join(' | ')} |`);
console.log(`|${' --- |'.repeat(COUNTS.length + 1)}`);
for (const shape of SHAPES) {
  const cells = [];
  for (const count of COUNTS) cells.push((await costOfStep(shape, count)).toFixed(2));
  console.log(`| ${shape} | ${cells.join(' | ')} |`);
}
