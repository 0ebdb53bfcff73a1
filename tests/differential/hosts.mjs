// Each host resolves to { check(folder, seed), close(), lanes }, the number of checks to run at once.
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../support/chromium.mjs';
import { runNode } from '../support/run.mjs';
import { compare } from './compare.mjs';
import { generate, NODE, PAGE } from './generate.mjs';

export const hosts = {
  async node() {
    const judge = async (file) => (await runNode([file])).stdout;
    return {
      check: (folder, seed) => compare(folder, `${seed}.cjs`, generate(seed, NODE), judge),
      close() {},
      lanes: 1,
    };
  },

  async page() {
    const browser = await launchChromium();
    const freeTabs = [];
    async function judge(file) {
      const tab = freeTabs.pop() ?? (await browser.newPage());
      const [message] = await Promise.all([
        tab.waitForEvent('console'),
        tab.goto(pathToFileURL(file).href),
      ]);
      freeTabs.push(tab);
      return `${message.text()}\n`;
    }
    const pageOf = (seed) => `<!doctype html><body><script>\n${generate(seed, PAGE)}</script>`;
    return {
      check: (folder, seed) => compare(folder, `${seed}.html`, pageOf(seed), judge),
      close: () => browser.close(),
      // A page spends most of its time waiting for its last timer.
      lanes: 3,
    };
  },
};
