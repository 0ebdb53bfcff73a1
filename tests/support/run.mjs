// Runs bucle, and real Node as the judge, for the tests. The tests themselves run on Node.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const root = path.join(import.meta.dirname, '../..');
export const bucle = process.env.BUCLE ?? path.join(root, 'build/bin/bucle');

/** Resolves to { stdout, stderr, code, signal }. `input` is the standard input. */
export function execute(command, args, { input = '', env, timeout = 60_000, ...options } = {}) {
  const { NODE_TEST_CONTEXT: _, FORCE_COLOR: __, ...inherited } = process.env;
  const child = spawn(command, args, {
    env: { ...inherited, ...env },
    timeout,
    killSignal: 'SIGKILL',
    ...options,
  });
  const result = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      result[name] += text;
    });
  }
  // The program may end without reading its input.
  child.stdin.on('error', () => {}).end(input);
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ ...result, code, signal }));
  });
}

export const run = (args, options) => execute(bucle, args, options);
export const runNode = (args, options) => execute(process.execPath, args, options);

/** An assertion's message, as a list: `assert` refuses `undefined`, and with none shows a diff. */
export const stderrOf = ({ stderr }) => (stderr ? [stderr] : []);

/** Requires that bucle prints what Node prints, which must be something, and exits as it does. */
export async function sameAsNode(args, options) {
  const expected = await runNode(args, options);
  const actual = await run(args, options);
  assert.notEqual(expected.stdout, '', `Node printed nothing:\n${expected.stderr}`);
  assert.equal(actual.stdout, expected.stdout, ...stderrOf(actual));
  assert.equal(actual.code, expected.code, ...stderrOf(actual));
  return actual;
}

/** A folder that holds `files` (path to contents) until the test `t` ends. */
export function folderWith(t, files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'bucle-test-')));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

/** The options for a run beside an `app.cjs` that holds `source`. */
export const inFolder = (t, source, env) => ({ cwd: folderWith(t, { 'app.cjs': source }), env });

/** The programs directly inside `folder`, which is relative to the project. */
export function programsIn(folder) {
  const cwd = path.join(root, folder);
  return fs
    .globSync('*.{cjs,mjs,html}', { cwd })
    .sort()
    .map((name) => ({ name, cwd }));
}
