import { parseAddress } from './address.ts';
import type { Trace } from './format.ts';
import { openPage } from './page.ts';
import { el, fill } from './widgets/dom.ts';
import { chooseLanguage, say, words } from './words/index.ts';

const root = document.body.appendChild(el('div', 'page'));
const address = parseAddress(location.hash);
chooseLanguage([address.lang, ...navigator.languages]);

function refuse(...sentences: string[]): void {
  const paragraphs = sentences.map((sentence) => el('p', {}, sentence));
  fill(root, el('div', { class: 'refusal', role: 'alert' }, ...paragraphs));
}

try {
  const trace: Trace = JSON.parse(document.getElementById('trace')!.textContent);
  if (trace.version > 1) refuse(say(words.tooNew, { version: trace.version }));
  else openPage(root, trace, address);
} catch (error) {
  refuse(words.unreadable, `${error}`);
}
