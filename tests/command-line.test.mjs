import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from './support/run.mjs';

for (const [args, message] of [
  [['--clok', 'virtual', 'a.js'], 'unknown option --clok; did you mean --clock?'],
  [['--clock', 'fake', 'a.js'], '--clock takes one of real, virtual, not "fake"'],
  [['--for', '3', 'a.js'], '--for takes a time such as 250ms or 3s, up to 100 years, not "3"'],
  [['--for', '40000d', 'a.js'], 'up to 100 years, not "40000d"'],
  [['--dns-result-order', 'ipv4', 'a.js'], 'takes one of verbatim, ipv4first, ipv6first'],
  [['explore', '--seed', '2147483648', 'a.js'], '--seed takes a whole number up to 2147483647'],
  [['explore', '--jobs', '257', 'a.js'], '--jobs must be from 1 to 256'],
  [['--for'], '--for needs TIME'],
  [['--runs', '5', 'a.js'], '--runs belongs to: explore test'],
  [['explore'], 'explore needs a file to run'],
  [['explore', '--runs', 'many', 'a.js'], '--runs takes a whole number, not "many"'],
  [['explore', '--shard', '5/4', 'a.js'], '--shard takes I/N'],
  [['--stack-size', '2000000', 'a.js'], 'is more than the stack can hold'],
  [['replay'], 'replay needs a token'],
  [['replay', 'nonsense', 'a.js'], '"nonsense" is not a replay token'],
]) {
  test(`bucle ${args.join(' ')} is a wrong call`, async () => {
    const { code, stdout, stderr } = await run(args);
    assert.deepEqual([code, stdout], [2, '']);
    assert.ok(stderr.includes(message), stderr);
  });
}

for (const command of [[], ['trace'], ['doctor'], ['explore'], ['replay'], ['test']]) {
  test(`bucle ${command} --help has an example`, async () => {
    const { code, stdout } = await run([...command, '--help']);
    assert.equal(code, 0);
    assert.match(stdout, new RegExp(`Example:\\n  bucle ${command}`));
  });
}

test('a --stack-size beyond the usual stack still ends in a RangeError', async () => {
  const code =
    'let n = 0; try { (function f() { n++; f(); })(); } catch (e) { e.name + (n > 2e5) }';
  assert.equal((await run(['--stack-size=50000', '-p', code])).stdout, 'RangeErrortrue\n');
});

test('an error is shown even if the program has broken the means of reporting it', async () => {
  const broken = 'Object.defineProperty(process, "_fatalException", { get() { throw 0; } })';
  const { stderr, code } = await run(['-e', `${broken}; throw new Error('the cause')`]);
  assert.deepEqual([stderr, code], ['Uncaught Error: the cause\n', 7]);
});
