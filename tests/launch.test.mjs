// Node's flags, the ways to give a program, and what a user sees when one fails.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, run, runNode, sameAsNode } from './support/run.mjs';

const FILES = {
  'first.cjs': 'console.log("required", module.isPreloading);',
  'first.mjs': 'await new Promise(setImmediate); console.log("imported");',
  '.env': '# ports\nA=1\nexport B="two\nlines"\nHOME=/nowhere\n',
  'local.env': 'A=3 # overrides',
  'main.cjs': 'console.log(require.main === module, process.argv.slice(1), process.execArgv);',
};
const DEPTH = 'let n = 0; try { (function f() { n++; f(); })(); } catch {} n > 100 && n < 4000';
const VARIABLES = 'const { A, B, HOME } = process.env; [A, B, HOME]';
const REJECTION =
  'Promise.reject(new Error()); setTimeout(() => console.log("alive"), 1); console.log("start")';

const CALLS = [
  [['--version']],
  [['-e', 'console.log(__filename, module.id, path.sep, process.argv.slice(1))', 'a', '--b']],
  [['-p', '({ a: require("node:path").sep })']],
  [['-pe', '1 + 1']],
  [['-e', 'import { sep } from "node:path"; console.log(sep, await import.meta.url)']],
  [['-p', 'const n: number = 3; n']],
  [['--input-type=module', '-e', 'console.log(typeof require)']],
  [['--input-type=commonjs-typescript', '-p', 'typeof require as string']],
  [
    ['-', 'a'],
    { input: '\ufeff#!/usr/bin/env node\r\nconsole.log(__filename, process.argv.slice(1))' },
  ],
  [[], { input: 'console.log(await Promise.resolve("module"))' }],
  [['-p'], { input: '6 * 7' }],
  [['main.cjs', '--', '-e']],
  [['-r', './first.cjs', '--import', './first.mjs', 'main.cjs']],
  [['--import=./first.mjs', '-p', '"last"']],
  [['main.cjs'], { env: { NODE_OPTIONS: '--require "./first.cjs" --no-addons' } }],
  [['--env-file', '.env', '--env-file=local.env', '-p', VARIABLES], { env: { HOME: '/home' } }],
  [['--env-file-if-exists=absent', '--env-file-if-exists=local.env', '-p', VARIABLES]],
  [['-p', `process.loadEnvFile(); process.loadEnvFile('local.env'); ${VARIABLES}`]],
  [['-p', 'crypto.randomBytes(4).length + typeof crypto.subtle.digest']],
  [['--input-type=module', '-e', 'console.log(typeof crypto.randomBytes)']],
  [['--expose-gc', '-p', 'typeof gc']],
  [['--stack-size=200', '-p', DEPTH]],
  [['--max-old-space-size=64', '-p', 'v8.getHeapStatistics().heap_size_limit < 2 ** 29']],
  ...['throw', 'strict', 'warn', 'warn-with-error-code', 'none'].map((mode) => [
    [`--unhandled-rejections=${mode}`, '-e', REJECTION],
  ]),
];

for (const [args, options] of CALLS) {
  test(`bucle ${args.join(' ')}`, (t) =>
    sameAsNode(args, { cwd: folderWith(t, FILES), ...options }));
}

/** A report without the frames and last line that are the runtime's own. */
const essence = (stderr) =>
  stderr
    .split('\n')
    .filter((line) => !/node:|\(<anonymous>\)|^Node\.js v|^$|lines matching|^\s*[{}]$/.test(line))
    .map((line) => line.replace(/ \{$/, ''));

const MAP = { version: 3, sources: ['source.ts'], names: [], mappings: 'AAEE,MAAM' };
const GENERATED = 'throw new Error("mapped");\n//# sourceMappingURL=';
const SOURCE = '\n\n  throw new Error("mapped");';
const inlineMap = btoa(JSON.stringify({ ...MAP, sourcesContent: [SOURCE] }));

const FAILURES = {
  'a throw': { 'a.cjs': 'function f() {\n\tthrow new TypeError("no");\n}\nf();' },
  'a cause': { 'a.cjs': 'throw new Error("outer", { cause: new Error("inner") });' },
  'a rejection': { 'a.cjs': 'Promise.reject(new RangeError("no"));' },
  'a throw in an ES module': { 'a.mjs': 'await 0;\r\nnull.x;' },
  'a syntax error': { 'a.cjs': 'let a;\nlet b = ;' },
  'a syntax error in an import': { 'a.mjs': 'import "./b.mjs";', 'b.mjs': '\nexport let 1;' },
  'a missing export': { 'a.mjs': 'import { x } from "./b.mjs";', 'b.mjs': '' },
  'an unsettled top-level await': { 'a.mjs': '\nawait new Promise(() => {});' },
  'a source map beside the file': {
    'a.cjs': `${GENERATED}a.map`,
    'a.map': JSON.stringify(MAP),
    'source.ts': SOURCE,
  },
  'an inline source map': { 'a.mjs': `${GENERATED}data:application/json;base64,${inlineMap}` },
  'a source map that is missing': { 'a.cjs': `${GENERATED}a.map` },
};

for (const [name, files] of Object.entries(FAILURES)) {
  test(`${name} is reported as by Node`, async (t) => {
    const options = { cwd: folderWith(t, files) };
    const args = ['--enable-source-maps', Object.keys(files)[0]];
    const [expected, actual] = [await runNode(args, options), await run(args, options)];
    assert.notEqual(expected.code, 0);
    assert.equal(actual.code, expected.code);
    assert.deepEqual(essence(actual.stderr), essence(expected.stderr));
  });
}

test('a .env file may have a byte-order mark and any line ending', async (t) => {
  const cwd = folderWith(t, { '.env': '\ufeffA=1\r\nB="two\r\nlines"\rC=3' });
  const program = 'JSON.stringify(["A", "B", "C"].map((name) => process.env[name]))';
  const { stdout } = await run(['--env-file=.env', '-p', program], { cwd });
  assert.deepEqual(JSON.parse(stdout), ['1', 'two\nlines', '3']);
});

for (const [name, map, place] of [
  [
    'sections',
    { version: 3, sections: [{ offset: { line: 0, column: 0 }, map: MAP }] },
    '/source.ts',
  ],
  ['a source on another host', { ...MAP, sources: ['file://share/a.ts'] }, 'file://share/a.ts'],
]) {
  test(`a source map with ${name} gives the original place`, async (t) => {
    const cwd = folderWith(t, { 'a.cjs': `${GENERATED}a.map`, 'a.map': JSON.stringify(map) });
    const { stderr } = await run(['--enable-source-maps', 'a.cjs'], { cwd });
    assert.ok(stderr.replaceAll(cwd, '').includes(`(${place}:3:9)`), stderr);
  });
}

// The inner script's timeout must not swallow the outer one's.
const NESTED_TIMEOUTS = `const f = () => vm.runInThisContext('for (;;);', { timeout: 1 });
  vm.runInNewContext('for (;;) try { f() } catch {}', { f }, { timeout: 20 })`;

const BAD_INPUT = [
  [['absent.js'], 1, /Cannot find module '.*absent\.js'/],
  [['-r', './absent.js', '-e', '0'], 1, /Cannot find module '\.\/absent\.js'/],
  [['-e', 'import "absent"'], 1, /Cannot find package 'absent'/],
  [['-e', 'require("./bad.json")'], 1, /SyntaxError: .*bad\.json: /],
  [['broken/a.js'], 1, /Invalid package config .*broken\/package\.json/],
  [['-e', '(function f() { f(); })()'], 1, /RangeError: Maximum call stack size exceeded/],
  [['deep.js'], 1, /RangeError: Maximum call stack size exceeded/],
  [['-e', 'throw "text"'], 1, /throw "text"\n\^\n\ntext\n/],
  [['-e', 'require("./addon.node")'], 1, /does not support native addons/],
  [['-p', 'import "node:fs"'], 1, /--print cannot be used with ESM input/],
  [['-e', NESTED_TIMEOUTS], 1, /Script execution timed out after 20ms/],
  [['--env-file=absent', '-e', '0'], 9, /--env-file: ENOENT: .* 'absent'/],
  [['-e', 'process.setuid(1)'], 1, /does not support process\.setuid/],
  [['--evall', '0'], 2, /unknown option --evall; did you mean --eval\?/],
  [['--input-type=python', '-e', '0'], 2, /--input-type takes one of commonjs, module/],
];

for (const [args, code, message] of BAD_INPUT) {
  test(`bucle ${args.join(' ')} names the cause`, async (t) => {
    const cwd = folderWith(t, {
      'bad.json': '{,}',
      'broken/package.json': '{',
      'broken/a.js': '',
      'deep.js': '['.repeat(200_000),
      'addon.node': '',
    });
    const result = await run(args, { cwd });
    assert.match(result.stderr, message);
    assert.equal(result.code, code);
  });
}
