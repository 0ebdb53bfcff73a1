// React and Vue apps, as Vite builds them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findsNoRace, findsRace } from './support/explore.mjs';
import { run } from './support/run.mjs';
import { buildApp } from './support/vite.mjs';

const INPUT = ['--input', 'user.input'];

async function linesOf(t, app, options = []) {
  const cwd = await buildApp(t, app);
  const { stdout, stderr, code } = await run([...options, ...INPUT, 'index.html'], { cwd });
  assert.deepEqual({ stderr, code }, { stderr: '', code: 0 });
  return stdout.trimEnd().split('\n');
}

test('typing interrupts a transition over 20,000 React rows', async (t) => {
  assert.deepEqual(await linesOf(t, 'react-rows', ['--clock', 'virtual']), [
    'field "", pending: false',
    'rendering ""',
    'showing 20000 rows for ""',
    'field "p", pending: true',
    'rendering "p"',
    'field "pe", pending: true',
    'rendering "pe"',
    'showing 5000 rows for "pe"',
    'field "pe", pending: false',
    'field "pear 1999", pending: true',
    'rendering "pear 1999"',
    'showing 3 rows for "pear 1999"',
    'field "pear 1999", pending: false',
  ]);
});

test('a Vue app loads, fetches, takes input and loads a chunk', async (t) => {
  assert.deepEqual(await linesOf(t, 'vue-list'), [
    'list: sweep, dust',
    'before the tick: 2 items',
    'list: sweep, dust, mop',
    'after the tick: 3 items',
    'list: sweep, dust (done), mop',
    '1 of 3 done, 40px high',
    'the tally has faded in',
  ]);
});

test('explore finds replies that cross in a React page, and none in its fixed twin', async (t) => {
  const cwd = await buildApp(t, 'react-race');
  const failure = await findsRace([...INPUT, 'buggy.html'], 30, { cwd });
  assert.equal(failure.error, 'showing the results for "p"');
  assert.match(failure.explanation, /the fetch at .* (finishes|calls back) after the 2nd fetch/);
  await findsNoRace([...INPUT, 'fixed.html'], 30, { cwd });
});
