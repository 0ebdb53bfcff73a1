const vm = require('node:vm');

function show(label, attempt) {
  try {
    console.log(label, attempt());
  } catch (error) {
    console.log(label, error.code ?? error.name);
  }
}

const sandbox = vm.createContext({ given: 1, 0: 'first' });
const inside = (code, options) => vm.runInContext(code, sandbox, options);
show('globals', () => inside('var a = given + 1; let b = 3; function f() {} c = this[0]; b'));
show('sandbox', () => Object.entries(sandbox).sort());
show('apart', () => [inside('Array') === Array, inside('typeof process')]);
show('delete', () => inside('[delete a, delete c, typeof a, typeof c].join()'));
show('strict', () => inside('"use strict"; undeclared = 1'));
show(
  'define',
  () => inside('Object.defineProperty(this, "d", { value: 4 }); d = 5; d') + sandbox.d,
);
show('no context', () => vm.runInContext('1', {}));
show('plain global', () =>
  vm.runInNewContext('Object.freeze(this); 1', vm.constants.DONT_CONTEXTIFY),
);

const locked = { contextCodeGeneration: { strings: false, wasm: false } };
show('eval', () => vm.runInNewContext('eval("1")', {}, locked));
show('wasm', () =>
  vm.runInNewContext(
    'new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))',
    {},
    locked,
  ),
);

const endless = 'try { for (;;); } finally { for (;;); }';
show('timeout', () => inside(endless, { timeout: 5 }));
const ownQueue = { microtaskMode: 'afterEvaluate', timeout: 5 };
show('microtasks', () =>
  vm.runInNewContext('Promise.resolve().then(() => { for (;;); })', {}, ownQueue),
);

const placed = { filename: 'named.js', lineOffset: 9, columnOffset: 4 };
show('position', () => vm.runInThisContext('new Error().stack.split("\\n")[1]', placed));
try {
  new vm.Script('let 1', placed);
} catch (error) {
  console.log(error.stack.split('\n', 2));
}

const cachedData = new vm.Script('1 + 1').createCachedData();
show('cache', () => new vm.Script('1 + 1', { cachedData }).cachedDataRejected);
show(
  'wrong cache',
  () => new vm.Script('other', { cachedData: Buffer.alloc(64) }).cachedDataRejected,
);

const options = { parsingContext: sandbox, contextExtensions: [{ extra: 10 }] };
show('function', () => vm.compileFunction('return x + given + extra', ['x'], options)(100));
show('no escape', () => vm.compileFunction('}); (function () {'));

const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
vm.runInThisContext('import("node:path")')
  .catch((error) => console.log(error.code))
  .then(() => vm.runInThisContext('import("node:path")', { importModuleDynamically }))
  .then(({ sep }) => console.log(sep));
