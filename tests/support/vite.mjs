// Builds the apps in tests/packages/pages, as `vite build` does.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { folderWith, root } from './run.mjs';

const require = createRequire(path.join(root, 'tests/packages/'));

/** Resolves to a folder that holds the built app and its user.input until the test `t` ends. */
export async function buildApp(t, name, { sourcemap = false } = {}) {
  const source = path.resolve(root, 'tests/packages/pages', name);
  const outDir = folderWith(t);
  const input = fs.globSync('*.html', { cwd: source }).map((page) => path.join(source, page));
  await require('vite').build({
    root: source,
    configFile: false,
    logLevel: 'error',
    plugins: [require('@vitejs/plugin-vue').default()],
    build: { outDir, sourcemap, rolldownOptions: { input } },
  });
  fs.copyFileSync(path.join(source, 'user.input'), path.join(outDir, 'user.input'));
  return outDir;
}
