// `webFrame.setSpellCheckProvider`. As in Electron, only one request is pending: typing replaces it,
// and an answer settles whichever that is, whatever request the answer was meant for.
import { validateArray, validateFunction, validateString } from '../../internal/validate.ts';
import { EventTarget } from '../../web/dom/events.ts';
import { implOf } from '../../web/dom/jsdom.ts';
import type { ElementImpl } from '../../web/dom/types.ts';
import { reportOf, uncaught } from '../../web/errors.ts';
import { callBack } from '../../web/loop/calls.ts';
import { Source } from '../../web/loop/native.ts';
import { cancelTask, queueTask, type Task } from '../../web/loop/tasks.ts';
import { worlds } from './worlds.ts';

const { addEventListener } = EventTarget.prototype;
const WORD = /\p{L}[\p{L}\p{M}]*(?:['’][\p{L}\p{M}]+)*/gu;
const STALE =
  'a spell-check answer came with no request pending, which crashes the window in Electron. ' +
  'Answer only the latest request.';

let provider: { spellCheck: Callback };
let pendingWords: string[] | undefined;
let delivery: Task | undefined;

function answer(misspelt: unknown): void {
  validateArray(misspelt, 'misspeltWords');
  if (!pendingWords) uncaught.escalate(reportOf(new Error(STALE), 'Uncaught'));
  pendingWords = undefined;
}

function deliver(): void {
  // An older request's answer may have settled this one already.
  if (!pendingWords) return;
  const words = worlds.preload.Array.from(pendingWords);
  callBack('SpellCheckProvider', provider.spellCheck, provider, [words, answer]);
}

function textToCheck(element: ElementImpl & { type?: string; value?: string }): string {
  if (element.closest('[spellcheck]')?.getAttribute('spellcheck') === 'false') return '';
  if (!/^(input|textarea)$/.test(element.localName)) return element.textContent;
  return /^(text|textarea|search)$/.test(element.type!) ? element.value! : '';
}

function onInput({ isTrusted, target }: { isTrusted: boolean; target: object }): void {
  const words = isTrusted && textToCheck(implOf<ElementImpl>(target)).match(WORD);
  if (!words) return;
  pendingWords = [...new Set(words)];
  cancelTask(delivery);
  delivery = queueTask(Source.dom, 'spellCheck', deliver);
}

export function setSpellCheckProvider(language: string, given: typeof provider): void {
  validateString(language, 'language');
  validateFunction(given?.spellCheck, 'provider.spellCheck');
  provider = given;
  addEventListener.call(globalThis, 'input', onInput, { capture: true });
}
