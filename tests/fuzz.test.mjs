// No call from JavaScript may crash the process. FUZZ_SEED and FUZZ_ROUNDS give a longer search.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { bucle, folderWith, root } from './support/run.mjs';

const { FUZZ_SEED = '1', FUZZ_ROUNDS = '12' } = process.env;
// With no network and no other process in sight, a random call can reach nothing but its folder.
const ALONE = ['--user', '--map-root-user', '--net', '--pid', '--fork', '--kill-child'];

function survives(t, host, script, ...args) {
  const cwd = folderWith(t);
  const logs = ['errors', 'calls'].map((name) => path.join(folderWith(t), name));
  const descriptors = logs.map((file) => fs.openSync(file, 'w'));
  const program = [host, path.join(root, 'tests/fuzz', script), ...args, FUZZ_SEED, FUZZ_ROUNDS];
  const { status, signal } = spawnSync('unshare', [...ALONE, ...program], {
    cwd,
    env: { ...process.env, TMPDIR: cwd },
    detached: true,
    stdio: ['ignore', 'ignore', ...descriptors],
    timeout: 120_000,
    killSignal: 'SIGKILL',
  });
  for (const descriptor of descriptors) fs.closeSync(descriptor);
  const [errors, calls] = logs.map((file) => fs.readFileSync(file, 'utf8'));
  const last = calls.trimEnd().split('\n').at(-1);
  assert.match(last, /^survived/, `${signal ?? status} after ${last}\n${errors.slice(-4000)}`);
}

const bindingModules = fs
  .globSync(`${root}/src/{engine,node}/**/*.cpp`)
  .flatMap((file) => [...fs.readFileSync(file, 'utf8').matchAll(/BindingModule \w+\{\s*"(.+?)"/g)])
  .map(([, name]) => name);
const builtIns = fs
  .globSync('**/*.ts', { cwd: `${root}/lib/node` })
  .map((file) => `node:${file.slice(0, -'.ts'.length)}`);

test('there is something to call', () => {
  assert.ok(bindingModules.includes('socket') && builtIns.includes('node:fs'));
});

for (const name of bindingModules) {
  test(`the binding ${name}`, (t) =>
    survives(t, path.join(bucle, '../binding-host'), 'bindings.cjs', name));
}

for (const name of ['globalThis', ...builtIns]) {
  test(name, (t) => survives(t, bucle, 'built-ins.cjs', name));
}
