// Traces a program and drives the page that results, as its reader would.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { folderWith, run } from './run.mjs';

/** Traces the first of `files`. Resolves to the path of the page. */
export async function tracePage(t, files, options = ['--clock', 'virtual']) {
  const cwd = folderWith(t, files);
  const page = path.join(cwd, 'trace.out.html');
  const { stderr } = await run(['trace', '--html', page, ...options, Object.keys(files)[0]], {
    cwd,
  });
  assert.ok(fs.statSync(page, { throwIfNoEntry: false })?.size, `no page was written: ${stderr}`);
  return page;
}

/** Replaces the JSON in a page with what `edit` makes of it. */
export function editTrace(file, edit) {
  const json = /(?<=type="application\/json">).*?(?=<\/script>)/s;
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(json, edit));
}

/** The test fails if the page throws, logs, opens a dialog or asks for another file. */
export async function openViewer(t, browser, file, { hash = '', ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const url = pathToFileURL(file).href;
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => faults.push(message.text()));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });

  // Lists draw their rows once they have been laid out.
  const settle = () =>
    page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  const texts = async (selector) => {
    await settle();
    const all = await page.locator(selector).allTextContents();
    return all.map((text) => text.trim());
  };
  await page.goto(`${url}#${hash}`);
  return {
    page,
    texts,
    text: async (selector) => (await texts(selector)).join(' | '),
    click: (name) => page.getByRole('button', { name, exact: true }).click(),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    /** The names in each queue that is not empty. */
    queues: () =>
      page.evaluate(() =>
        Object.fromEntries(
          [...document.querySelectorAll('.queue:has(.chip)')].map((queue) => [
            queue.dataset.queue,
            [...queue.querySelectorAll('.chip')].map(
              (chip) => (chip.matches('.running') ? '>' : '') + chip.firstChild.textContent,
            ),
          ]),
        ),
      ),
  };
}
