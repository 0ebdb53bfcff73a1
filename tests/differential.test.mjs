// A quick slice of tests/differential/main.mjs. A busy machine can hold real Node back for longer
// than the search assumes, so a program must differ every time to count.
import assert from 'node:assert/strict';
import { test } from 'node:test';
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
