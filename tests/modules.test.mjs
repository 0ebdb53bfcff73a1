// Finding and loading modules. Real Node is the judge.
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { randomFrom } from './support/random.cjs';
import { folderWith, sameAsNode } from './support/run.mjs';

const json = JSON.stringify;
/** A CommonJS file that exports its own name. */
const named = (...names) =>
  Object.fromEntries(names.map((name) => [name, `module.exports = ${json(name)};`]));

const compare = (t, files, entry = Object.keys(files)[0], options = {}) =>
  sameAsNode([entry].flat(), { cwd: folderWith(t, files), ...options });

/** A program that prints what `require` and `import` each make of every specifier. */
const probe = (specifiers) => `
  const outcome = (load) => Promise.try(load).catch((error) => error.code ?? error.name);
  (async () => {
    for (const specifier of ${json(specifiers)}) {
      const required = await outcome(() => require(specifier));
      const imported = await outcome(async () => (await import(specifier)).default);
      console.log(specifier, required, imported);
    }
  })();`;

test('paths: extensions, folders, main and index', (t) =>
  compare(t, {
    'main.cjs': probe([
      './a',
      './a.js',
      './b',
      './both',
      './both/',
      './dir',
      './with-main',
      './bad-main',
      './stale-main',
      './none',
      './dir/../a.js',
      './a.js?x',
      './odd.txt',
      './dir%2findex.js',
      'node:none',
      'test',
    ]),
    ...named(
      'a.js',
      'both.js',
      'both/index.js',
      'dir/index.js',
      'with-main/lib/start.js',
      'stale-main/index.js',
      'odd.txt',
    ),
    'b.json': '"b.json"',
    'with-main/package.json': json({ main: 'lib/start' }),
    'bad-main/package.json': json({ main: 'gone.js' }),
    'stale-main/package.json': json({ main: 'gone.js' }),
  }));

test('node_modules: the nearest wins, scopes, and broken packages', (t) =>
  compare(t, {
    'app/src/main.cjs': probe([
      'near',
      'far',
      'far/part',
      'far/part.js',
      '@scope/name',
      '@scope',
      'lone',
      'broken',
      'marked',
      'absent',
    ]),
    ...named(
      'app/node_modules/near/index.js',
      'node_modules/near/index.js',
      'node_modules/far/index.js',
      'node_modules/far/part.js',
      'node_modules/@scope/name/index.js',
      'node_modules/lone.js',
      'node_modules/marked/x.js',
    ),
    'node_modules/broken/package.json': '{"main": ',
    'node_modules/marked/package.json': '\ufeff{\r\n"main": "x.js"\r\n}\r\n',
  }));

const mapped = {
  'main.cjs': probe([
    'pkg',
    'pkg/either',
    'pkg/custom',
    'pkg/lib/a',
    'pkg/lib/a.js',
    'pkg/lib/private/b',
    'pkg/fallback',
    'pkg/escape',
    'pkg/lib/../main',
    'pkg/main.js',
    'pkg/gone',
    'pkg/with space',
    'sugar',
    'sugar/x.js',
    'mixed',
    'self',
    'self/other',
    '#own',
    '#lib/a',
    '#outside',
    '#missing',
    '#',
  ]),
  'package.json': json({
    name: 'self',
    exports: './own.js',
    imports: { '#own': './own.js', '#lib/*': './lib/*.js', '#outside': { node: 'sugar' } },
  }),
  'node_modules/pkg/package.json': json({
    exports: {
      '.': { browser: './none.js', node: { default: './main.js' } },
      './either': { import: './import.js', require: './require.js' },
      './custom': { special: './import.js', default: './main.js' },
      './lib/*': './lib/*.js',
      './lib/*.js': './lib/*.js',
      './lib/private/*': null,
      './fallback': ['no-dot.js', { browser: './none.js' }, './main.js'],
      './escape': './../sugar/x.js',
      './gone': './gone.js',
      './with space': './with%20space.js',
    },
  }),
  'node_modules/sugar/package.json': json({ exports: { default: './x.js' }, main: 'none.js' }),
  'node_modules/mixed/package.json': json({ exports: { '.': './x.js', default: './x.js' } }),
  ...named('own.js', 'lib/a.js', 'node_modules/sugar/x.js'),
  ...named(
    ...['main', 'import', 'require', 'lib/a', 'lib/private/b', 'with space'].map(
      (name) => `node_modules/pkg/${name}.js`,
    ),
  ),
};

test('exports, imports and self-reference', (t) => compare(t, mapped));
test('--conditions', (t) => compare(t, mapped, ['-C', 'special', 'main.cjs']));

test('random exports maps resolve random specifiers', (t) => {
  const random = randomFrom(1);
  const pick = (...choices) => choices[random(choices.length)];
  const some = (make) => Array.from({ length: random(4) }, make);
  const route = () =>
    some(() => pick('/a', '/a', '/b', '/*', '*', '/', '/..', '.js', '/%2e', '/node_modules'));
  const conditions = ['node', 'import', 'require', 'default', 'other', '0'];
  const keyed = (key, depth) => Object.fromEntries(some(() => [key(), target(depth + 1)]));
  function target(depth) {
    const kind = random(depth > 2 ? 6 : 9);
    if (kind < 5)
      return pick('./a.js', './*.js', './a/*', `${pick('.', '.', '', '..')}${route().join('')}`);
    if (kind === 5) return pick(null, 1, true, '', 'file:///a.js');
    return kind === 6 ? some(() => target(depth + 1)) : keyed(() => pick(...conditions), depth);
  }
  const files = {};
  const specifiers = [];
  for (let index = 0; index < 150; index++) {
    const folder = `node_modules/p${index}`;
    const exports = random(4) ? keyed(() => `.${route().join('')}`, 0) : target(0);
    Object.assign(
      files,
      named(...['a.js', 'b.js', 'a/a.js', 'a/b'].map((name) => `${folder}/${name}`)),
    );
    files[`${folder}/package.json`] = json({ exports });
    const own = Object.keys(Object(exports)).map((key) =>
      key.slice(1).replace('*', pick('a', 'b', 'a.js')),
    );
    for (const subpath of ['', route().join(''), ...own.slice(0, 3)])
      specifiers.push(`p${index}${subpath}`);
  }
  return compare(t, { 'main.cjs': probe(specifiers), ...files });
});

test('NODE_PATH serves require alone', (t) =>
  compare(t, { 'main.cjs': probe(['extra']), ...named('more/extra.js') }, 'main.cjs', {
    env: { NODE_PATH: 'none:more' },
  }));

for (const flags of [[], ['--preserve-symlinks']]) {
  test(`symbolic links ${flags}`, (t) => {
    const cwd = folderWith(t, {
      'main.cjs': probe(['./file-link.js', './folder-link/where.js', './dangling.js']),
      'real/where.js': 'module.exports = __filename;',
    });
    fs.symlinkSync('real/where.js', path.join(cwd, 'file-link.js'));
    fs.symlinkSync('real', path.join(cwd, 'folder-link'));
    fs.symlinkSync('nowhere', path.join(cwd, 'dangling.js'));
    return sameAsNode([...flags, 'main.cjs'], { cwd });
  });
}

test('type, and syntax where there is none', (t) =>
  compare(t, {
    'main.cjs': probe([
      './esm/a.js',
      './cjs/a.js',
      './export.js',
      './await.js',
      './shadow.js',
      './sloppy.js',
      './bad.js',
    ]),
    'esm/package.json': json({ type: 'module' }),
    'esm/a.js': 'console.log(typeof require, this);',
    'cjs/package.json': json({ type: 'commonjs' }),
    'cjs/a.js': 'export default 1;',
    'export.js': 'export default 2; export const b = 3;',
    'await.js': 'await 0;',
    'shadow.js': 'const require = 4; console.log(require);',
    'sloppy.js': 'with ({ a: 5 }) module.exports = a; return;',
    'bad.js': 'export default = ;',
  }));

test('the cache, cycles, and a module that throws', (t) =>
  compare(t, {
    'main.cjs': `
      console.log(require('./a'), require('./a') === require('./a.js'), require.main === module);
      console.log(module.id, module.loaded, module.children.map((child) => child.loaded));
      const first = require('./a');
      delete require.cache[require.resolve('./a')];
      console.log(require('./a') === first, require.resolve('x', { paths: ['sub'] }));
      for (const attempt of [1, 2]) try { require('./throws'); } catch (e) { console.log(attempt, e); }
      try { require('./needs'); } catch (e) { console.log(e.message, e.requireStack); }
      require.cache.fs = { exports: 'replaced' };
      console.log(require('fs'), typeof require('node:fs'), require.resolve.paths('fs'));`,
    'a.js': 'exports.early = 1; exports.b = require("./b"); exports.late = 2;',
    'b.js': 'module.exports = Object.keys(require("./a"));',
    'throws.js': 'throw globalThis.runs = (globalThis.runs ?? 0) + 1;',
    'needs.js': 'require("absent");',
    ...named('sub/node_modules/x.js'),
  }));

test('the members of Module that packages patch', (t) =>
  compare(t, {
    'main.cjs': `
      const Module = require('node:module');
      const around = (owner, name, change) => {
        const original = owner[name];
        owner[name] = function (first, ...rest) { return original.call(this, change(first), ...rest); };
      };
      around(Module, '_load', (request) => request.replace('alias', './a'));
      around(Module, '_resolveFilename', (request) => request.replace('@/', './'));
      around(Module.prototype, '_compile', (source) => source.replace('a.js', 'patched'));
      require.extensions['.list.txt'] = (module, file) => module._compile('exports.file = __filename', file);
      console.log(require('alias'), require('@/b'), require('./c'));
      console.log(Module.createRequire(__dirname + '/sub/')('./d'), Module.isBuiltin('node:test'), Module.isBuiltin('test'));`,
    ...named('a.js', 'b.js', 'c.list.txt', 'sub/d.js'),
  }));

test('ES modules: bindings, cycles, attributes, data: URLs and import.meta', (t) =>
  compare(t, {
    'año #1/main.mjs': `
      import { count, add } from './counter.mjs';
      import data from './data.json' with { type: 'json' };
      import inline from 'data:text/javascript,export default "%C3%A9"';
      import * as fs from 'node:fs';
      import { createRequire, syncBuiltinESMExports } from 'node:module';
      import { EOL } from 'node:os';
      export function hoisted() { return 'hoisted'; }
      add();
      const require = createRequire(import.meta.url);
      console.log(count, inline, data === require('./data.json'), fs.promises === fs.default.promises);
      console.log({ ...import.meta }, import.meta.resolve('./absent.js'), import.meta.resolve('path'));
      const failure = (specifier, options) => import(specifier, options).catch((error) => error.code);
      console.log(await failure('./data.json'), await failure('./counter.mjs', { with: { type: 'json' } }));
      console.log(await failure('ftp://example/x.js'), await failure('data:text/plain,x'));
      console.log((await import('data:application/json;base64,WzFd', { with: { type: 'json' } })).default);
      Object.defineProperty(require('node:os'), 'EOL', { value: '|' });
      console.log(EOL, syncBuiltinESMExports(), EOL);`,
    'año #1/counter.mjs': `import { hoisted } from './main.mjs';
      console.log(hoisted(), import.meta.main);
      export let count = 0; export const add = () => count++;`,
    'año #1/data.json': '\ufeff{}',
  }));

test('each kind of module loads the other', (t) =>
  compare(t, {
    'main.mjs': `
      import * as lexed from './lexed.cjs';
      console.log({ ...lexed });
      await import('./requires.cjs');
      for (const file of ['./wrong-name.mjs', './no-require.mjs']) {
        await import(file).catch((error) => console.log(error.name, error.message.slice(0, 30)));
      }`,
    'lexed.cjs':
      'exports.a = 1; exports["b" + ""] = 2; module.exports = { ...exports, ...require("./more.cjs") };',
    'more.cjs': 'exports.c = 3;',
    'requires.cjs': `
      for (const file of ['./default.mjs', './plain.mjs', './chosen.mjs', './throws.mjs', './main.mjs', './cycle.mjs']) {
        try { console.log({ ...require(file) }); } catch (error) { console.log(error.code ?? error.message); }
      }`,
    'default.mjs': 'export default 1;',
    'plain.mjs': 'export const a = 1;',
    'chosen.mjs': 'const value = [7]; export { value as "module.exports" };',
    'throws.mjs': 'throw new Error("refused");',
    'cycle.mjs': 'import "./back.cjs";',
    'back.cjs': 'require("./cycle.mjs");',
    'wrong-name.mjs': 'import { b } from "./more.cjs";',
    'no-require.mjs': 'require("fs");',
  }));

test('import() keeps its place among short promise chains', (t) =>
  compare(t, {
    'main.cjs': `
      import('./a.mjs').then(() => console.log('imported'));
      (async () => { for (let turn = 1; turn < 15; turn++) console.log(await turn); })();`,
    'a.mjs': 'console.log("evaluated");',
  }));

test('TypeScript runs with its types stripped', (t) =>
  compare(t, {
    'main.ts': `
      import { double, type Size } from './size.mts';
      import legacy from './legacy.cts';
      import guessed from './guessed.ts';
      const size: Size = double<number>(2) as Size;
      console.log(size, legacy, guessed, /main.ts:\\d+:\\d+/.exec(new Error().stack!)![0]);
      for (const file of ['./enum.ts', './invalid.ts', 'typed']) await import(file).catch((e) => console.log(e.code));`,
    'size.mts':
      'export type Size = number; export const double = <T,>(n: number): number => n * 2;',
    'legacy.cts': 'module.exports = require("./guessed.ts") satisfies unknown;',
    'guessed.ts': 'interface A {}\r\nconst text: string = "é"; module.exports = text;',
    'enum.ts': 'enum Color { Red }',
    'invalid.ts': 'const a: = 1;',
    'node_modules/typed/package.json': json({ main: 'index.ts' }),
    'node_modules/typed/index.ts': 'export const a: number = 1;',
  }));

test('registerHooks steers require and import', (t) =>
  compare(t, {
    'main.cjs': `
      const hooks = require('node:module').registerHooks({
        resolve: (specifier, context, next) => next(specifier.replace('alias', './a'), context),
        load(url, context, next) {
          const loaded = next(url, context);
          return { ...loaded, source: String(loaded.source).toUpperCase().replace(/^.*=|EXPORT DEFAULT/, (head) => head.toLowerCase()) };
        },
      });
      console.log(require('alias.js'));
      import('alias.mjs').then((module) => {
        hooks.deregister();
        console.log(module.default, require('./b.js'));
      });`,
    ...named('a.js', 'b.js'),
    'a.mjs': 'export default "a.mjs";',
  }));
