import assert from 'node:assert/strict';
import { run, stderrOf } from './run.mjs';

/** Resolves to the JSON report, with the exit code as `code` and the messages as `stderr`. */
export async function explore(args, options) {
  const { stdout, stderr, code } = await run(['explore', '--json', ...args], {
    timeout: 300_000,
    ...options,
  });
  assert.notEqual(stdout, '', stderr);
  return { ...JSON.parse(stdout), code, stderr };
}

export const failuresOf = (report) => report.outcomes.filter((outcome) => outcome.exitCode !== 0);

/** Requires that the outcome's token gives that outcome again. */
export async function replays(outcome, args, options) {
  const again = await run(['replay', outcome.replay, ...args], options);
  assert.equal(again.stdout, outcome.stdout, ...stderrOf(again));
  assert.equal(again.code, outcome.exitCode, ...stderrOf(again));
  assert.ok(again.stderr.includes(outcome.error ?? ''), again.stderr);
}

/** Requires a run that passes and one that fails, both of which replay. Returns the failure. */
export async function findsRace(args, runs, options) {
  const report = await explore(['--runs', String(runs), ...args], options);
  const [failure] = failuresOf(report);
  const pass = report.outcomes.find((outcome) => outcome.exitCode === 0);
  assert.ok(failure && pass, JSON.stringify(report));
  assert.equal(report.code, 1);
  await replays(failure, args, options);
  await replays(pass, args, options);
  return failure;
}

export async function findsNoRace(args, runs, options) {
  const report = await explore(['--runs', String(runs), ...args], options);
  assert.deepEqual(failuresOf(report), []);
  assert.equal(report.inconclusive, 0);
  assert.equal(report.code, 0);
}
