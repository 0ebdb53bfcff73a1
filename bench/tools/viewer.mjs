// viewer.mjs: how long the trace page takes to open about 100,000 steps, and to answer each input.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../../tests/support/chromium.mjs';
import { run } from '../../tests/support/run.mjs';

const OPENINGS = 5;
const INPUTS = 100;

const folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'bucle-bench-'));
const file = path.join(folder.path, 'trace.html');
const program = path.join(import.meta.dirname, '../support/many-steps.cjs');
const { code, stderr } = await run(['trace', '--html', file, program]);
if (code !== 0) throw new Error(`the trace failed: ${stderr}`);

const browser = await launchChromium();
const newPage = () => browser.newPage({ viewport: { width: 1440, height: 900 } });
const url = `${pathToFileURL(file)}#step=50000`;
const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1].toFixed(1);

/** Resolves to the time since the page began to load, once the next frame has been drawn. */
const afterFrame = () =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  });

/** Reads processor time, which other work on the machine changes less than it does the clock's. */
async function meterOf(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  return async (metric) => {
    await page.evaluate(afterFrame);
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === metric).value;
  };
}

function report(name, values) {
  const [median, high] = [0.5, 0.95].map((share) => percentile(values, share));
  console.log(`${name}: median ${median} ms, p95 ${high} ms`);
}

const openings = { elapsed: [], processor: [] };
for (let opening = 0; opening < OPENINGS; opening++) {
  const page = await newPage();
  await page.goto(url);
  openings.elapsed.push(await page.evaluate(afterFrame));
  const meter = await meterOf(page);
  openings.processor.push(await meter('ProcessTime'));
  await page.close();
}

const page = await newPage();
await page.goto(url);
const steps = await page.getByRole('slider').getAttribute('max');
console.log(`${steps} unfolded steps, ${(fs.statSync(file).size / 1e6).toFixed(1)} MB`);
report('open, elapsed', openings.elapsed);
report('open, processor time of the tab', openings.processor);

// The main thread's share: script, style, layout and paint.
const meter = await meterOf(page);
const busyMilliseconds = () => meter('TaskDuration');

async function measure(name, input) {
  const costs = [];
  let before = await busyMilliseconds();
  for (let index = 0; index < INPUTS; index++) {
    await input(index);
    const after = await busyMilliseconds();
    costs.push(after - before);
    before = after;
  }
  report(name, costs);
}

await measure('a key that does nothing', () => page.keyboard.press('x'));
await measure('step', () => page.keyboard.press('ArrowRight'));
await measure('zoom', (index) => page.keyboard.press(index % 20 < 10 ? '+' : '-'));
const plot = await page.locator('.plot').boundingBox();
await page.mouse.move(plot.x + 1, plot.y + 1);
await page.mouse.down();
await measure('scrub', (index) =>
  page.mouse.move(plot.x + (plot.width * index) / INPUTS, plot.y + 1),
);

await browser.close();
folder.remove();
