// The README's race is what a newcomer tries first.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { findsRace } from './support/explore.mjs';
import { folderWith, root, run } from './support/run.mjs';

test("the README's race is found, and its token replays", async (t) => {
  const readme = fs.readFileSync(`${root}/README.md`, 'utf8');
  const cwd = folderWith(t, { 'counter.mjs': /```js\n(.*?)```/s.exec(readme)[1] });
  await findsRace(['counter.mjs'], 30, { cwd });
  const [, token] = [...readme.matchAll(/bucle replay (v1\S+) counter/g)].at(-1);
  const { code, stderr } = await run(['replay', token, 'counter.mjs'], { cwd });
  assert.equal(code, 1);
  assert.match(stderr, /'1' == '2'/);
});
