// viewer.mjs OUT.html: bundles viewer/ into the one file that `bucle trace --html` fills in.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const [output] = process.argv.slice(2);
const viewer = path.join(import.meta.dirname, '../viewer');

/** @param {string} entry */
async function bundle(entry) {
  const { outputFiles } = await build({
    entryPoints: [path.join(viewer, entry)],
    bundle: true,
    minify: true,
    write: false,
    legalComments: 'inline',
  });
  return outputFiles[0].text;
}

/** @param {string} text */
const allow = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

const [script, style] = await Promise.all([bundle('main.ts'), bundle('styles/index.css')]);
// Traces come from strangers, in bug reports: only the viewer's own code runs, and nothing loads.
const policy = `default-src 'none'; script-src ${allow(script)}; style-src ${allow(style)}`;

fs.mkdirSync(path.dirname(output), { recursive: true });
fs.writeFileSync(
  output,
  `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>bucle trace</title>
<style>${style}</style>
<body>
<noscript>This trace needs JavaScript. Esta traza necesita JavaScript.</noscript>
<script id="trace" type="application/json">__TRACE_JSON__</script>
<script>${script}</script>
</body>
</html>
`,
);
