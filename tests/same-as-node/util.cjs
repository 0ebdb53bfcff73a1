const util = require('node:util');

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}

// A clock that a test has replaced must not confuse the inspector, which loads afterwards.
const epoch = new Date(0);
globalThis.Date = class FakeDate {};
console.log(epoch);

const rejected = Promise.reject(1);
rejected.catch(() => {});
const { proxy, revoke } = Proxy.revocable({}, {});
revoke();
console.log([Promise.resolve({ a: 1 }), rejected, new Promise(() => {})]);
console.log(new Map([[1, 2]]).entries(), new Set('ab').values(), proxy);
console.log(util.inspect(new Proxy([1], { get: () => 'trapped' }), { showProxy: true }));
console.log(util.inspect(new WeakSet([globalThis.Math]), { showHidden: true, depth: 0 }));
console.log(Object.setPrototypeOf(new Map([[1, 2]]), null), Object.create(Map.prototype));
console.log(Object.assign([1, 2], { extra: true }), new (class Point {})(), Object(1n));
console.log(util.format('%s %s %o', Buffer.from('text'), new URL('a:b'), [1]));

const samples = [
  [],
  new Map(),
  Object.create(Set.prototype),
  new Uint8Array(),
  async () => {},
  new Error(),
  /a/,
];
for (const sample of samples)
  console.log(
    Object.keys(util.types)
      .filter((name) => util.types[name](sample))
      .sort(),
  );

const options = {
  force: { type: 'boolean', short: 'f' },
  tag: { type: 'string', short: 't', multiple: true },
  level: { type: 'string', default: '1' },
};
for (const args of [
  ['-fta', '--tag=b', '--', '-x'],
  ['--no-force'],
  ['--tag'],
  ['--tag', '-f'],
  ['--force=1'],
  ['--other'],
]) {
  attempt(() =>
    util.parseArgs({ args, options, allowPositionals: true, allowNegative: true, tokens: true }),
  );
}

attempt(() => `${new util.MIMEType('Text/HTML; Charset="a\\"b"; x; charset=c ')}`);
attempt(() => new util.MIMEType('text'));
attempt(() =>
  JSON.stringify(util.styleText(['bold', 'red'], 'a\x1b[39mb', { validateStream: false })),
);
attempt(() => util.parseEnv('# note\nexport A="1\\n2"\nB = two # note\nC=\'x\ny\''));
attempt(() => util.diff(['a', 'b', 'c'], ['a', 'x', 'c']));
attempt(() => [util.getSystemErrorName(-2), util.getSystemErrorMessage(-2)]);
attempt(() =>
  util.getCallSites(1).map(({ lineNumber, scriptName }) => [lineNumber, scriptName === __filename]),
);
attempt(() => util.inherits(class {}, null));

util
  .promisify((value, done) => done(null, value + 1))(1)
  .then(console.log);
util.callbackify(() => Promise.reject(null))((error) => console.log(error.code, error.reason));
