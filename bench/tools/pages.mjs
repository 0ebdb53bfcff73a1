// pages.mjs [ROUNDS]: the pages in bench/pages on bucle and on its peers, taking turns. Each figure
// is the best of the rounds, which a busy machine disturbs least.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromiumPath, launchChromium } from '../../tests/support/chromium.mjs';
import { execute, root, run, runNode } from '../../tests/support/run.mjs';

const rounds = Number(process.argv[2] ?? 5);
const page = (name) => path.join(root, 'bench/pages', name);

/** Each contender resolves to its milliseconds. bucle is the first. */
async function compare(title, contenders) {
  const best = Object.fromEntries(Object.keys(contenders).map((name) => [name, Infinity]));
  for (let round = 0; round < rounds; round++) {
    for (const name in best) best[name] = Math.min(best[name], await contenders[name]());
  }
  const cells = Object.entries(best).map(
    ([name, ms]) => `${name} ${ms.toFixed(0)} ms (${(ms / best.bucle).toFixed(1)}x)`,
  );
  console.log(`${title}: ${cells.join(', ')}`);
}

const wholeProcess = (start) => async () => {
  const began = performance.now();
  const { stdout, stderr } = await start();
  if (!stdout.includes('Hello')) throw new Error(`the page did not run: ${stderr}`);
  return performance.now() - began;
};

using profile = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'bucle-bench-'));
const trivial = page('trivial.html');
const IN_JSDOM = `require('jsdom').JSDOM.fromFile(process.argv[1], { runScripts: 'dangerously' })`;
const HEADLESS = ['--headless', '--no-sandbox', '--disable-gpu', '--disable-background-networking'];
await compare('a trivial page', {
  bucle: wholeProcess(() => run([trivial])),
  'Node with jsdom': wholeProcess(() => runNode(['-e', IN_JSDOM, trivial], { cwd: root })),
  Chromium: wholeProcess(() =>
    execute(chromiumPath(), [
      ...HEADLESS,
      `--user-data-dir=${profile.path}`,
      '--dump-dom',
      trivial,
    ]),
  ),
});

const browser = await launchChromium();
const tab = await browser.newPage();
for (const name of fs.globSync('*-burst.html', { cwd: page('') }).sort()) {
  await compare(path.parse(name).name, {
    bucle: async () => Number.parseFloat((await run([page(name)])).stdout),
    async Chromium() {
      const printed = tab.waitForEvent('console');
      await tab.goto(pathToFileURL(page(name)).href);
      return Number((await printed).text());
    },
  });
}
await browser.close();

for (const nodes of [2000, 20_000]) {
  const source = fs.readFileSync(page('nodes.html'), 'utf8').replace('1000', nodes);
  const file = path.join(profile.path, 'nodes.html');
  fs.writeFileSync(file, source);
  console.log(`${nodes} nodes: ${(await run([file])).stdout.trim()}`);
}
