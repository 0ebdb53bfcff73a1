// Small plain values take a path of their own, so each rule is shown on both sides of its limits.
const show = (label, value) => console.log(label, value);
function refusal(action) {
  try {
    return action();
  } catch (error) {
    return `${error.name} ${error.code}`;
  }
}

const long = 'x'.repeat(49);
show(
  'primitives',
  [undefined, null, true, 0, -0, 2 ** 31, NaN, 1n].map((v) => structuredClone(v)),
);
show(
  'texts',
  ['', 'abc', 'aXc', 'é', '€', '\ud800', long.slice(1), long].map((v) => structuredClone(v)),
);
show('nested', structuredClone({ a: [1, { b: 'c' }], 2: 'two', '': [] }));
show('holes', structuredClone(Object.assign(new Array(2), { 0: 1, extra: 2 })));
show('wide', Object.keys(structuredClone({ ...new Array(17).fill(0) })).length);
show('no prototype', structuredClone(Object.assign(Object.create(null), { a: 1 })));
show('own __proto__', structuredClone(JSON.parse('{"__proto__":{"a":1},"toString":2}')));
show('hidden', structuredClone(Object.defineProperty({ [Symbol('s')]: 1 }, 'a', { value: 1 })));
show('disguised', structuredClone(Object.setPrototypeOf(new Date(0), Object.prototype)));

const part = {};
const twice = structuredClone({ left: part, right: part });
show('identity', twice.left === twice.right);
const ring = { name: 'ring' };
ring.self = ring;
show('cycle', structuredClone(ring));

let reads = 0;
const counted = {
  get a() {
    return ++reads;
  },
  b: new Map([[1, 2]]),
};
show('getter', [structuredClone(counted), reads]);

class Point {
  x = 1;
}
show('instances', structuredClone([new Point(), new Point(), /a/g, new Set([1]), Object(1)]));
const error = structuredClone(new RangeError('far', { cause: 1 }));
show('error', [error.name, error.message, error.cause]);
const exception = structuredClone({ inner: new DOMException('gone', 'NotFoundError') }).inner;
show('exception', [exception instanceof DOMException, exception.name, exception.code]);
process.env.CLONED = 'yes';
show('environment', structuredClone({ env: process.env }).env.CLONED);

const refused = [() => {}, Symbol('s'), new Proxy({}, {}), new Proxy([], {}), new WeakMap()];
show(
  'refused',
  refused.map((value) => refusal(() => structuredClone({ value }))),
);

const bytes = new Uint8Array([1, 2, 3]);
show(
  'failed transfer',
  refusal(() => structuredClone([bytes, () => {}], { transfer: [bytes.buffer] })),
);
show('transfer', [structuredClone(bytes, { transfer: [bytes.buffer] }), bytes.length]);
show(
  'detached',
  refusal(() => structuredClone(1, { transfer: [bytes.buffer] })),
);
show(
  'pool',
  refusal(() => structuredClone(1, { transfer: [Buffer.from('a').buffer] })),
);

const shared = new Int32Array(new SharedArrayBuffer(4));
structuredClone(shared)[0] = 7;
show('shared', shared[0]);
const empty = new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
show('module', structuredClone(empty) instanceof WebAssembly.Module);
