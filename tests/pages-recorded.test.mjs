// Pages whose output was recorded from Chromium.
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { matchesRecording } from './support/recorded.mjs';
import { folderWith, programsIn, root } from './support/run.mjs';

/** A copy of the page's folder, with its JSX built. */
async function withBundle(t, { name, cwd }) {
  const copy = folderWith(t);
  fs.cpSync(cwd, copy, { recursive: true });
  const stem = path.join(copy, 'support', path.parse(name).name);
  const nodePaths = [path.join(root, 'tests/packages/node_modules')];
  await build({
    entryPoints: [`${stem}.jsx`],
    outfile: `${stem}.bundle.js`,
    bundle: true,
    nodePaths,
  });
  return { name, cwd: copy };
}

const prepare = (t, page) => (page.name.startsWith('react-') ? withBundle(t, page) : page);

for (const page of programsIn('tests/cases/browser')) {
  test(page.name, async (t) => matchesRecording(await prepare(t, page)));
}

// The virtual clock saves the waits of the larger set, and keeps a busy machine out of its orders.
for (const page of [...programsIn('tests/cases/browser'), ...programsIn('tests/cases/pages')]) {
  test(`${page.name}, in virtual time`, async (t) =>
    matchesRecording(await prepare(t, page), ['--clock', 'virtual']));
}
