// The limits of docs/compatibility.md. Those of options and of HTTP have their tests beside the rest.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { folderWith, run } from './support/run.mjs';

const NESTED = 'let list = []; for (let n = 0; n < 1e6; n++) list = [list];';

for (const [what, args, message] of [
  ['a program of 3 GiB', ['huge.js'], /huge\.js is larger than a source can be, which is 512 MiB/],
  ['reading 3 GiB at once', ['-e', 'fs.readFileSync("huge.js")'], /is greater than 2 GiB/],
  [
    'a string of 512 MiB',
    ['-e', 'Buffer.allocUnsafe(2 ** 29).toString("latin1")'],
    /Cannot create a string longer than 0x1fffffe8 characters/,
  ],
  ['a buffer of 32 TiB', ['-e', 'Buffer.alloc(2 ** 45)'], /Array buffer allocation failed/],
  ['2 GiB of random bytes', ['-e', 'crypto.randomBytes(2 ** 31)'], /<= 2147483647/],
  ['cloning a million levels', ['-e', `${NESTED} structuredClone(list)`], /Maximum call stack/],
  ['serializing a million levels', ['-e', `${NESTED} v8.serialize(list)`], /Maximum call stack/],
]) {
  test(`${what} is refused`, async (t) => {
    const cwd = folderWith(t, { 'huge.js': '' });
    fs.truncateSync(path.join(cwd, 'huge.js'), 3 * 2 ** 30);
    const { code, stderr } = await run(args, { cwd });
    assert.match(stderr, message);
    assert.equal(code, 1);
  });
}

test('a delay of 2 ** 31 ms warns, and is one of 1 ms', async () => {
  const program = `const start = Date.now();
    for (const ms of [2 ** 31 - 1, 2 ** 31]) setTimeout(() => console.log(Date.now() - start < 9), ms);`;
  const { stdout, stderr } = await run(['--clock', 'virtual', '-e', program]);
  assert.equal(stdout, 'true\nfalse\n');
  assert.match(stderr, /TimeoutOverflowWarning: 2147483648 does not fit/);
});

for (const times of ['Infinity', '1025']) {
  test(`a search refuses a program that prints 64 KiB ${times} times`, async () => {
    const program = `for (let n = 0; n < ${times}; n++) console.log("a".repeat(2 ** 16))`;
    const { code, stderr } = await run(['explore', '--runs', '1', '-e', program]);
    assert.match(stderr, /^bucle: the program printed over 64 MiB/);
    assert.equal(code, 2);
  });
}
