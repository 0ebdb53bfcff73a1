// Runs `bucle doctor` on programs whose faults are marked `// <- KIND` on the line to blame.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { run } from './run.mjs';

/** The JSON report, with the command's `code` and the program's `output`. */
export async function examine(args, options) {
  const { stdout, stderr, code } = await run(['doctor', '--json', ...args], options);
  assert.notEqual(stdout, '', `no report:\n${stderr}`);
  return { ...JSON.parse(stdout), code, output: stderr };
}

export const placeOf = ({ file, line }) => `${path.basename(file)}:${line}`;

export const findingsOf = (report) =>
  report.findings.map((finding) => `${finding.kind} ${placeOf(finding)}`).sort();

export function marksIn(files) {
  return files
    .flatMap((file) =>
      fs
        .readFileSync(file, 'utf8')
        .split('\n')
        .flatMap((text, index) => {
          const kind = /\/\/ <- ([\w-]+)/.exec(text)?.[1];
          return kind ? [`${kind} ${placeOf({ file, line: index + 1 })}`] : [];
        }),
    )
    .sort();
}

/** Requires that the findings are exactly the lines that are marked in the folder `cwd`. */
export async function findsTheMarks(cwd, args) {
  const report = await examine(args, { cwd });
  const sources = fs.globSync('*.*', { cwd }).map((name) => path.join(cwd, name));
  const details = JSON.stringify(report.findings, null, 1) + report.output;
  assert.deepEqual(findingsOf(report), marksIn(sources), details);
  return report;
}

// Doctor counts CPU time, so a stall that waits on the clock would shrink on a busy machine.
function spinsPerMillisecond() {
  const spins = 200_000;
  const began = process.threadCpuUsage();
  for (let i = 0; i < spins; i++) (i / 7).toPrecision(15);
  const { user, system } = process.threadCpuUsage(began);
  return Math.round(spins / ((user + system) / 1000));
}
const SPINS = spinsPerMillisecond();

/** A statement that computes for about `ms` of CPU time, whether it is optimised or not. */
export const spin = (ms) =>
  `for (let i = 0; i < ${Math.round(ms * SPINS)}; i++) (i / 7).toPrecision(15);`;
