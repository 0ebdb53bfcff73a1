// Each host resolves to { check(folder, seed), close() }.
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
    };
  },

  async page() {
    const browser = await launchChromium();
    const tab = await browser.newPage();
    async function judge(file) {
      const [message] = await Promise.all([
        tab.waitForEvent('console'),
        tab.goto(pathToFileURL(file).href),
      ]);
      return `${message.text()}\n`;
    }
    const pageOf = (seed) => `<!doctype html><body><script>\n${generate(seed, PAGE)}</script>`;
    return {
      check: (folder, seed) => compare(folder, `${seed}.html`, pageOf(seed), judge),
      close: () => browser.close(),
    };
  },
};
