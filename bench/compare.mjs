// compare.mjs [--rounds N] [--scale X] [--with NAME=COMMAND]... [PREFIX...]: times the programs in this folder
// on bucle, on the Node that runs this file and on any other runtime, taking turns. Each figure is
// a median for the whole process. A runtime that prints something else than Node has failed.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { median } from './support/median.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    scale: { type: 'string', default: '1' },
    with: { type: 'string', multiple: true, default: [] },
  },
});
const runtimes = {
  node: [process.execPath],
  ...Object.fromEntries(
    values.with
      .map((given) => given.split('='))
      .map(([name, command]) => [name, command.split(' ')]),
  ),
  bucle: [path.join(import.meta.dirname, '../build/bin/bucle')],
};
/** A peer that is this many times slower than Node is not timed again. */
const HOPELESS = 1.5;
const PEAK_MEMORY = path.join(import.meta.dirname, 'support/peak-memory.cjs');

function measure([command, ...args], program) {
  const began = performance.now();
  const { stdout, stderr, status } = spawnSync(
    command,
    [...args, '--require', PEAK_MEMORY, program],
    {
      encoding: 'utf8',
      timeout: 30_000,
      maxBuffer: 2 ** 30,
      env: { ...process.env, NO_COLOR: '1', SCALE: values.scale },
    },
  );
  const ms = performance.now() - began;
  return {
    ms,
    mb: Number(/peak kB: (\d+)/.exec(stderr)?.[1]) / 1024,
    printed: status === 0 && stdout,
  };
}

const names = Object.keys(runtimes);
const columns = [
  'Program',
  ...names.map((name) => `${name} ms`),
  'Best peer / bucle',
  'Node MB',
  'bucle MB',
];
console.log(`| ${columns.join(' | ')} |\n|${' --- |'.repeat(columns.length)}`);

for (const file of fs.globSync('*.{cjs,mjs}', { cwd: import.meta.dirname }).sort()) {
  const wanted = positionals.length === 0 || positionals.some((prefix) => file.startsWith(prefix));
  if (!wanted || file === path.basename(import.meta.filename)) continue;
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const name of names) {
      const isPeer = name !== 'node' && name !== 'bucle';
      if (isPeer && round > 0 && samples[name][0].ms > HOPELESS * samples.node[0].ms) continue;
      samples[name].push(measure(runtimes[name], path.join(import.meta.dirname, file)));
    }
  }
  const works = (name) =>
    samples[name].every(({ printed }) => printed !== false && printed === samples.node[0].printed);
  const figure = (name, unit) =>
    works(name) ? median(samples[name].map((sample) => sample[unit])) : Infinity;
  const shown = (number, digits = 0) =>
    Number.isFinite(number) ? number.toFixed(digits) : 'failed';
  const best = Math.min(...names.slice(0, -1).map((name) => figure(name, 'ms')));
  const cells = [
    path.parse(file).name,
    ...names.map((name) => shown(figure(name, 'ms'))),
    shown(best / figure('bucle', 'ms'), 2),
    shown(figure('node', 'mb')),
    shown(figure('bucle', 'mb')),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
