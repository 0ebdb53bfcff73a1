// libnode.so is linked for V8 and ada alone, and the loop needs neither.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { bucle, execute } from './support/run.mjs';

async function importsOf(binary) {
  const nm = process.env.CXX?.replace(/g\+\+$/, 'nm') ?? 'nm';
  const { stdout } = await execute(nm, ['--dynamic', '--undefined-only', '--demangle', binary]);
  return stdout.split('\n').map((row) => row.slice(19));
}

const matching = (symbols, pattern) => symbols.filter((symbol) => pattern.test(symbol));

test('bucle imports V8 and nothing of Node', async () => {
  const symbols = await importsOf(bucle);
  assert.notDeepEqual(matching(symbols, /^v8::Isolate::/), []);
  assert.deepEqual(matching(symbols, /\bnode::|^napi_|^node_api|^llhttp|simdutf/), []);
});

test("the loop's own tests link without V8", async () => {
  const symbols = await importsOf(path.join(path.dirname(bucle), 'unit-tests'));
  assert.notDeepEqual(matching(symbols, /^testing::/), []);
  assert.deepEqual(matching(symbols, /\bv8::/), []);
});
