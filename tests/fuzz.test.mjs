// No call from JavaScript may crash the process. FUZZ_SEED and FUZZ_ROUNDS give a longer search.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { bucle, folderWith, root } from './support/run.mjs';

const { FUZZ_SEED = '1', FUZZ_ROUNDS = '12' } = process.env;
// With no network and no other process in sight, a random call can reach nothing but its folder.
const ALONE = ['--user', '--map-root-user', '--net', '--pid', '--fork', '--kill-child'];

function survives(t, program) {
  const cwd = folderWith(t);
  // Not even /dev/null is shared: a random `fchmod` would change the machine's own.
  const logs = ['input', 'output', 'errors', 'calls'].map((name) => path.join(folderWith(t), name));
  const descriptors = logs.map((file) => fs.openSync(file, 'w+'));
  const { status, signal } = spawnSync('unshare', [...ALONE, ...program], {
    cwd,
    env: { ...process.env, TMPDIR: cwd },
    detached: true,
    stdio: descriptors,
    timeout: 60_000,
    killSignal: 'SIGKILL',
  });
  for (const descriptor of descriptors) fs.closeSync(descriptor);
  const [errors, calls] = logs.slice(2).map((file) => {
    fs.chmodSync(file, 0o600);
    return fs.readFileSync(file, 'utf8');
  });
  const last = calls.trimEnd().split('\n').at(-1);
  assert.match(last, /^survived/, `${signal ?? status} after ${last}\n${errors.slice(-4000)}`);
}

const bindingsIn = (rooms) =>
  fs
    .globSync(`${root}/src/${rooms}/**/*.cpp`)
    .flatMap((file) => [
      ...fs.readFileSync(file, 'utf8').matchAll(/BindingModule \w+\{\s*"(.+?)"/g),
    ])
    .map(([, name]) => name);
const builtIns = fs
  .globSync('**/*.ts', { cwd: `${root}/lib/node` })
  .map((file) => `node:${file.slice(0, -'.ts'.length)}`);

test('there is something to call', () => {
  assert.ok(bindingsIn('node').includes('socket') && builtIns.includes('node:fs'));
});

const entryPoints = [`${root}/tests/fuzz/bindings.cjs`];
const [bundled] = buildSync({ entryPoints, bundle: true, write: false }).outputFiles;

for (const [rooms, options] of [
  ['{engine,node}', []],
  ['web', ['--host', 'browser']],
  ['electron', ['--host', 'electron']],
  ['trace', ['trace']],
  ['doctor', ['doctor']],
  ['explore', ['replay', 'v1']],
]) {
  const command = [path.join(bucle, '../binding-host'), ...options];
  for (const name of bindingsIn(rooms)) {
    test(`the binding ${name}`, (t) => {
      const settings = JSON.stringify({
        name,
        seed: Number(FUZZ_SEED),
        count: Number(FUZZ_ROUNDS),
      });
      const folder = folderWith(t, {
        'fuzz.js': `globalThis.SETTINGS = ${settings};\n${bundled.text}`,
      });
      survives(t, [...command, path.join(folder, 'fuzz.js')]);
    });
  }
}

for (const name of ['globalThis', ...builtIns]) {
  test(name, (t) =>
    survives(t, [bucle, `${root}/tests/fuzz/built-ins.cjs`, name, FUZZ_SEED, FUZZ_ROUNDS]),
  );
}
