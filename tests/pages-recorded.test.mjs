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

for (const page of programsIn('tests/cases/browser')) {
  const prepare = (t) => (page.name.startsWith('react-') ? withBundle(t, page) : page);
  test(page.name, async (t) => matchesRecording(await prepare(t)));
}

// These show rules that hold in any timing, and the virtual clock saves their waits.
for (const page of [...programsIn('tests/cases/browser'), ...programsIn('tests/cases/pages')]) {
  if (page.name.startsWith('react-')) continue;
  test(`${page.name}, in virtual time`, () => matchesRecording(page, ['--clock', 'virtual']));
}
