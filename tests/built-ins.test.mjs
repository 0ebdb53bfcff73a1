// Where bucle differs from Node on purpose, or where Node cannot be the judge.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run, sameAsNode } from './support/run.mjs';

const MISSING = {
  cluster: 'fork',
  dgram: 'createSocket',
  domain: 'create',
  http2: 'connect',
  inspector: 'open',
  repl: 'start',
  sea: 'getAsset',
  sqlite: 'DatabaseSync',
  trace_events: 'createTracing',
  wasi: 'WASI',
};

for (const [module, name] of Object.entries(MISSING)) {
  test(`node:${module} can be imported, and says on first use that it is unsupported`, async () => {
    const { stdout, stderr } = await run([
      '-e',
      `import { ${name} } from 'node:${module}'; console.log('imported'); ${name}()`,
    ]);
    assert.equal(stdout, 'imported\n');
    assert.ok(stderr.includes(`bucle does not support ${module}.${name}`), stderr);
  });
}

test('a buffer may be detached or shrunk while it is filled with random bytes', async () => {
  const program = `
    const detached = new ArrayBuffer(1 << 20), shrunk = new ArrayBuffer(1 << 20, { maxByteLength: 1 << 20 });
    const fill = require('node:util').promisify(require('node:crypto').randomFill);
    Promise.all([detached, shrunk].map((buffer) => fill(new Uint8Array(buffer))))
      .then((views) => console.log(views.map((view) => view.length).join(), views[1].some(Boolean)));
    detached.transfer();
    shrunk.resize(64);`;
  assert.equal((await run(['-e', program])).stdout, '0,64 true\n');
});

test('a number too long for OpenSSL is an error', async () => {
  const program = `try { require('node:crypto').checkPrimeSync(Buffer.alloc(2 ** 26 + 8, 1)); } catch (error) { console.log(error.code); }`;
  assert.equal((await run(['-e', program])).stdout, 'ERR_OSSL_BN_BIGNUM_TOO_LONG\n');
});

test('the null digest and the null cipher are refused', async () => {
  const program = `
    const { createHmac, createCipheriv } = require('node:crypto');
    for (const make of [() => createHmac('null', 'key'), () => createCipheriv('null', '', null)]) {
      try { make(); } catch (error) { console.log(error.code); }
    }`;
  const { stdout } = await run(['-e', program]);
  assert.equal(stdout, 'ERR_CRYPTO_INVALID_DIGEST\nERR_CRYPTO_UNKNOWN_CIPHER\n');
});

test('FORCE_COLOR colours what the console prints', async () => {
  const { stdout } = await run(['-e', 'console.log("a", 1)'], { env: { FORCE_COLOR: '1' } });
  assert.equal(stdout, 'a \x1b[33m1\x1b[39m\n');
});

for (const field of ['get', 'value']) {
  test(`members that load on first use work when Object.prototype has a ${field}`, async () => {
    const program = `
      Object.prototype.${field} = () => {};
      const tty = require('node:tty');
      tty.ReadStream = 'replaced';
      const { name } = require('node:events').EventEmitterAsyncResource;
      delete Object.prototype.${field};
      console.log(Object.getOwnPropertyDescriptor(tty, 'ReadStream').value, name);`;
    const { stdout, stderr } = await run(['-e', program]);
    assert.equal(stdout, 'replaced EventEmitterAsyncResource\n', stderr);
  });
}

test("a failed system call of os throws Node's SystemError", async () => {
  const program = `try { os.getPriority(2 ** 31 - 1); } catch (error) {
    console.log(error.stack.split('\\n')[0], String(error), Object.keys(error), error.info);
  }`;
  await sameAsNode(['-e', program]);
});

// Node's own jobs read the program's buffer in place.
test('a zlib job keeps its input when the buffer is detached or shrunk', async () => {
  const program = `
    const zlib = require('node:zlib');
    const size = 1 << 22;
    for (const spoil of [(memory) => memory.transfer(0), (memory) => memory.resize(0)]) {
      const memory = new ArrayBuffer(size, { maxByteLength: size });
      zlib.gzip(new Uint8Array(memory).fill(7), (error, packed) => {
        console.log(error, zlib.gunzipSync(packed).equals(Buffer.alloc(size, 7)));
      });
      spoil(memory);
    }`;
  const { stdout, stderr } = await run(['-e', program]);
  assert.equal(stdout, 'null true\nnull true\n', stderr);
});
