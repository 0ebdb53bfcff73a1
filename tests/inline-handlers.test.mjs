import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, run } from './support/run.mjs';

test("the body's onload attribute handles the window's load event", async (t) => {
  const page = '<body onload="console.log(event.type, this === window)">';
  const cwd = folderWith(t, { 'page.html': page });
  const { stdout, stderr } = await run(['page.html'], { cwd });
  assert.deepEqual({ stdout, stderr }, { stdout: 'load true\n', stderr: '' });
});
