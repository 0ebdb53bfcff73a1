import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launchChromium } from './support/chromium.mjs';
import { folderWith, run } from './support/run.mjs';

const PAGE = `<!doctype html><body>
  <div id="shown">  One <b>bold</b>
    word <span style="display: none">unseen</span><p>A paragraph</p><div>two<br> lines</div>
    <pre> kept  <i>as  it</i>\nis</pre><ul><li>first<li>second</ul><style></style></div>
  <div id="unshown" hidden> not  rendered </div><p id="written"></p>
  <script>
    const results = [shown.innerText, unshown.innerText];
    for (const value of ['a\\n<b>\\r\\n\\nc', 5, null, undefined]) {
      written.innerText = value;
      results.push(written.innerHTML, written.innerText, written.childNodes.length);
    }
    console.log(JSON.stringify(results));
  </script>`;

test('innerText reads and writes as in Chromium', async (t) => {
  const chromium = await launchChromium();
  t.after(() => chromium.close());
  const page = await chromium.newPage();
  await page.setContent(PAGE);
  const { stdout } = await run(['page.html'], { cwd: folderWith(t, { 'page.html': PAGE }) });
  assert.deepEqual(JSON.parse(stdout), await page.evaluate('results'));
});
