const assert = require('node:assert');

function attempt(action) {
  try {
    action();
    console.log('holds');
  } catch (error) {
    console.log(error.code, error.operator, error.generatedMessage, error.message);
  }
}

const ring = (name) => {
  const node = { name };
  node.next = { back: node };
  return node;
};
const numbers = (changed) =>
  Array.from({ length: 30 }, (_, index) => (index === changed ? -1 : index));
const pairs = [
  [1, '1'],
  [0, -0],
  ['a long line of text', 'a long lime of text'],
  ['a\nb\nc', 'a\nx\nc'],
  [
    { a: 1, b: [1, 2] },
    { a: 1, b: [1] },
  ],
  [{ a: 1 }, { a: 1 }],
  [numbers(20), numbers(-1)],
  [ring('a'), ring('a')],
  [ring('a'), ring('b')],
  [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }])],
  [new Map([[1, 'a']]), new Map([['1', 'a']])],
  [Object.assign(Array(3), { 1: 1 }), [undefined, 1, undefined]],
  [Object.create(null), {}],
  [new Date(0), new Date(1)],
  [Uint8Array.of(1, 2), Uint8Array.of(1, 3)],
  [Object(1), Object(2)],
  [/a/g, /a/],
];
for (const method of [
  'strictEqual',
  'deepEqual',
  'deepStrictEqual',
  'notDeepStrictEqual',
  'partialDeepStrictEqual',
]) {
  for (const [actual, expected] of pairs) attempt(() => assert[method](actual, expected));
}

const thrower = () => {
  throw Object.assign(new TypeError('bad'), { code: 1 });
};
attempt(() => assert.ok(pairs.length === 0));
attempt(() => assert.strict.equal(1, 2, 'custom'));
attempt(() => assert.throws(thrower, { name: 'TypeError', message: /ba/ }));
attempt(() => assert.throws(thrower, { code: 2 }));
attempt(() => assert.throws(thrower, RangeError));
attempt(() => assert.throws(thrower, /good/));
attempt(() => assert.throws(() => {}, TypeError));
attempt(() => assert.doesNotThrow(thrower));
attempt(() => assert.match('abc', /x/));
attempt(() => assert.ifError(0));
attempt(() => assert.fail());
assert.rejects(async () => {}).catch((error) => console.log(error.message));
