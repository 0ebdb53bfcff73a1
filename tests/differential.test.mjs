// A quick slice of tests/differential/main.mjs. A busy machine can hold real Node back for longer
// than the search assumes, so a program must differ every time to count.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compare } from './differential/compare.mjs';
import { generate, NODE } from './differential/generate.mjs';
import { hosts } from './differential/hosts.mjs';
import { folderWith } from './support/run.mjs';

const agrees = (verdict) => verdict === 'same' || verdict === 'legal';

for (const [name, count] of Object.entries({ node: 60, page: 12 })) {
  test(`${count} generated programs agree with the real ${name} host`, async (t) => {
    const folder = folderWith(t);
    const host = await hosts[name]();
    t.after(() => host.close());
    for (let seed = 0; seed < count; seed++) {
      let verdict;
      for (let tries = 0; tries < 4 && !agrees(verdict); tries++)
        verdict = await host.check(folder, seed);
      assert.ok(agrees(verdict), verdict);
    }
  });
}

// Orders that Node has shown on a busy machine, by the seed of their program.
const RARE_ORDERS = {
  274: '1, uncaught 1, 3, 2, 4, 5',
  746: 'uncaught script, 3, 4, 5, unhandled 3, unhandled 5, 1, 6, 7, 2',
  759: '1, 2, uncaught 2, 3, 6, 8, 4, unhandled 4, 7, 5',
  901: '1, 6, unhandled 6, 7, uncaught 7, 8, 9, 2, 5, 3, 4, unhandled 4',
  1192: '1, unhandled lost, 2, 4, 3',
  2683: '1, 2, unhandled lost, 8, 5, 6, uncaught 6, 7, 3, 4, uncaught 4',
  3790: '8, 1, 6, 7, unhandled lost, 9, 2, 3, 4, 5',
  5964: '1, 2, 5, 6, 3, uncaught 3, 4, uncaught 4',
  6323: '3, 1, uncaught 1, 2, unhandled 2, 4, uncaught 4, 5',
  6702: '2, uncaught 2, 4, 6, 3, 5, 1, uncaught 1, 7',
  12740: '1, 4, uncaught 4, 6, uncaught 6, 2, 3, 1, 4, uncaught 4, 2, 3, 5, 5',
};

for (const [seed, order] of Object.entries(RARE_ORDERS)) {
  test(`the search has a rare order of program ${seed}`, async (t) => {
    const judge = () => `${order.replaceAll(', ', '\n')}\n`;
    const verdict = await compare(folderWith(t), 'app.cjs', generate(Number(seed), NODE), judge);
    assert.ok(agrees(verdict), verdict);
  });
}
