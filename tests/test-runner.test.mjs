// `node:test` and `bucle test`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { folderWith, root, run, runNode, stderrOf } from './support/run.mjs';

const fixtures = path.join(root, 'tests/fixtures/node-test');
const HEAD = 'const { test, describe } = require("node:test");';

/** A TAP report's results, plans and totals, and the lines that the tests log after `>`. */
const outline = (tap) =>
  tap.match(
    /^ *((not )?ok |1\.\.|failureType|# (tests|suites|pass|fail|cancelled|skipped|todo) ).*/gm,
  );
const logged = (tap) => tap.match(/^(# )?> .*/gm);

async function reportsAsNode(args, cwd = fixtures) {
  const all = ['--test-reporter=tap', ...args];
  const [expected, actual] = [await runNode(all, { cwd }), await run(all, { cwd })];
  assert.ok(outline(expected.stdout), expected.stderr);
  assert.deepEqual(outline(actual.stdout), outline(expected.stdout), ...stderrOf(actual));
  assert.deepEqual(logged(actual.stdout), logged(expected.stdout));
  assert.equal(actual.code, expected.code);
}

for (const args of [
  ['outcomes.cjs'],
  ['hooks.mjs'],
  ['mocks.cjs'],
  ['names.cjs'],
  ['--test', 'outcomes.cjs', 'hooks.mjs'],
  ['--test', '--test-only', 'names.cjs'],
  ['--test', '--test-name-pattern=/APPLE/i', 'names.cjs'],
  ['--test', '--test-name-pattern=^fruit', '--test-skip-pattern=pear', 'names.cjs'],
]) {
  test(`${args.join(' ')} reports as Node does`, () => reportsAsNode(args));
}

test('the files that Node finds are found', (t) => {
  const names = [
    'a.test.js',
    'b-test.cjs',
    'c_test.cts',
    'test-d.js',
    'sub/test.js',
    'test/deep/e.js',
    'other.js',
    'latest.js',
    'node_modules/x/f.test.js',
  ];
  const files = Object.fromEntries(names.map((name) => [name, `${HEAD} test('${name}');`]));
  return reportsAsNode(['--test'], folderWith(t, files));
});

async function runTests(t, source, ...args) {
  const cwd = folderWith(t, { 'a.test.cjs': HEAD + source });
  return { cwd, ...(await run(['test', ...args], { cwd })) };
}

test('a test that awaits on an empty loop fails, and the next one runs', async (t) => {
  const { stdout, code } = await runTests(
    t,
    'test("stuck", () => new Promise(() => {})); test("next");',
  );
  assert.match(stdout, /✖ stuck.*\n✔ next/);
  assert.match(stdout, /still pending but the event loop has already resolved/);
  assert.equal(code, 1);
});

for (const [source, message] of [
  ['test("leaves", () => process.exit(0));', /✖ leaves.*the process ended during this test/s],
  ['throw new Error("at load");', /Error: at load.*✖ a\.test\.cjs/s],
  [
    'test("a", () => { setImmediate(() => { throw new Error("late"); }); });',
    /Test "a" had ended.*Error: late/,
  ],
  ['test.after(() => { throw new Error("in after"); }); test("a");', /hook.*Error: in after/],
  ['test("a", { signal: AbortSignal.abort("stop") });', /cancelled 1.*✖ a.*'stop'/s],
  ['let = ;', /SyntaxError.*✖ a\.test\.cjs/s],
]) {
  test(`${source} fails the run`, async (t) => {
    const { stdout, code } = await runTests(t, source);
    assert.match(stdout, message);
    assert.equal(code, 1);
  });
}

test('--clock virtual reaches the test files', async (t) => {
  const source = 'test("a day", () => new Promise((done) => setTimeout(done, 86_400_000)));';
  const { stdout, code } = await runTests(t, source, '--clock', 'virtual');
  assert.match(stdout, /✔ a day \(8640000\d/);
  assert.equal(code, 0);
});

test('--explore fails a file that fails in some order, and passes one that cannot', async (t) => {
  const race = (wanted) => `test("order", async (t) => {
    const first = await new Promise((done) => { setTimeout(done, 0, "timer"); setImmediate(done, "immediate"); });
    t.assert.match(first, /${wanted}/);
  });`;
  const racy = await runTests(t, race('immediate'), '--explore', '--runs', '50');
  assert.match(racy.stdout, /bucle replay .*✖ a\.test\.cjs/s);
  assert.equal(racy.code, 1);
  const sound = await runTests(t, race('immediate|timer'), '--explore', '--runs', '50');
  assert.match(sound.stdout, /✔ a\.test\.cjs/);
  assert.equal(sound.code, 0);
});

test('each reporter writes to its own destination', async (t) => {
  const source =
    'describe("a & b", () => { test("<ok>"); test("bad", () => { throw new Error("\\x1b<"); }); });';
  const { cwd, stdout } = await runTests(
    t,
    source,
    '--test-reporter=dot',
    '--test-reporter-destination=stdout',
    '--test-reporter=junit',
    '--test-reporter-destination=out.xml',
  );
  assert.match(stdout, /^\.XX\n/);
  const xml = fs.readFileSync(path.join(cwd, 'out.xml'), 'utf8');
  assert.match(xml, /<testsuite name="a &#38; b" .*tests="2" failures="1"/);
  assert.match(xml, /<testcase name="&#60;ok&#62;" .*\/>/);
  assert.match(xml, /<failure type="testCodeFailure" message="\ufffd&#60;">/);
});

test('a reporter can be a module, and run() gives the same events', async (t) => {
  const cwd = folderWith(t, {
    'a.test.cjs': `${HEAD} test("one");`,
    'names.mjs':
      'export default async function* (events) { for await (const { type, data } of events) if (type === "test:pass") yield data.name; }',
    'main.mjs':
      'import { run } from "node:test"; import names from "./names.mjs"; run({ files: ["a.test.cjs"] }).compose(names).pipe(process.stdout);',
  });
  assert.equal((await run(['test', '--test-reporter=./names.mjs'], { cwd })).stdout, 'one');
  assert.equal((await run(['main.mjs'], { cwd })).stdout, 'one');
});

test('a snapshot that bucle writes holds on Node, and fails once the value changes', async (t) => {
  const source = 'test("s", (t) => t.assert.snapshot({ text: "`\\\\" + process.env.VALUE }));';
  const { cwd } = await runTests(t, source, '--test-update-snapshots');
  assert.equal((await runNode(['--test'], { cwd })).code, 0);
  assert.equal((await run(['test'], { cwd })).code, 0);
  assert.equal((await run(['test'], { cwd, env: { VALUE: 'other' } })).code, 1);
});

for (const [args, message] of [
  [['absent.js'], /names no test file.*absent\.js/],
  [['--test-name-pattern=('], /--test-name-pattern' is not valid/],
  [['--runs', '5'], /--runs needs --explore/],
  [['--test-shard=3/2'], /must be I\/N/],
]) {
  test(`bucle test ${args.join(' ')} is a wrong call`, async (t) => {
    const { stderr, code } = await runTests(t, '', ...args);
    assert.match(stderr, message);
    assert.equal(code, 2);
  });
}
