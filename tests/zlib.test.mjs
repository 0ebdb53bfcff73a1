// Node's own jobs read the program's buffer in place, so it cannot be the judge of this.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from './support/run.mjs';

test('a job keeps its input when the buffer is detached or shrunk', async () => {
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
