// Messages, sockets and servers cross the channel, whichever of its ends is bucle.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { bucle, execute, root } from './support/run.mjs';

const program = path.join(root, 'tests/fixtures/fork-pair.cjs');
const runtimes = { bucle, node: process.execPath };

for (const serialization of ['json', 'advanced']) {
  const pair = (parent, child) =>
    execute(runtimes[parent], [program, runtimes[child], serialization]);
  for (const [parent, child] of [
    ['bucle', 'bucle'],
    ['bucle', 'node'],
    ['node', 'bucle'],
  ]) {
    test(`${parent} forks ${child}, with ${serialization} messages`, async () => {
      const expected = await pair('node', 'node');
      assert.match(expected.stdout, /socket: handed over\nserver: shared\nfalse \[ 0, null \]/);
      assert.deepEqual(await pair(parent, child), expected);
    });
  }
}
