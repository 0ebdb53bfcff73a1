// Bundles an npm package into one module. Its imports of Node's built-ins get bucle's own.
// tools/lib/packages/NAME.mjs, if there is one, exports esbuild options such as patch plug-ins.
// It may keep some in files named NAME.PART.mjs.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { toAscii } from './ascii.mjs';

const root = path.join(import.meta.dirname, '../..');

/** @param {string} specifier */
export async function bundlePackage(specifier) {
  const name = specifier.replace(/^@/, '').split('/')[0];
  const settings = path.join(import.meta.dirname, 'packages', `${name}.mjs`);
  const hasSettings = fs.existsSync(settings);
  const parts = fs.globSync(settings.replace(/mjs$/, '*.mjs')).sort();
  const inputs = [
    `${root}/package-lock.json`,
    import.meta.filename,
    ...(hasSettings ? [settings, ...parts, path.join(import.meta.dirname, 'patch.mjs')] : []),
  ];
  const key = hash('sha256', specifier + inputs.map((file) => fs.readFileSync(file)).join());
  const cached = path.join(root, 'node_modules/.cache/bucle', `${key}.js`);

  if (!fs.existsSync(cached)) {
    const { build } = await import('esbuild');
    const { outputFiles } = await build({
      stdin: {
        contents: `module.exports = require(${JSON.stringify(specifier)})`,
        resolveDir: root,
      },
      absWorkingDir: root,
      preserveSymlinks: true,
      bundle: true,
      write: false,
      platform: 'node',
      format: 'cjs',
      minifyWhitespace: true,
      lineLimit: 400,
      legalComments: 'none',
      logLevel: 'error',
      ...(hasSettings ? (await import(settings)).default : {}),
    });
    fs.mkdirSync(path.dirname(cached), { recursive: true });
    fs.writeFileSync(`${cached}.${process.pid}`, toAscii(outputFiles[0].text));
    fs.renameSync(`${cached}.${process.pid}`, cached);
  }
  // The loader passes a package its `module` in place of `exports`.
  const code = `const module = exports; exports = module.exports; ${fs.readFileSync(cached, 'utf8')}`;
  return { code, imports: [], lazy: [] };
}
