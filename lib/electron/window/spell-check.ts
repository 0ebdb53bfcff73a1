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

let provider: { spellCheck: Callback };
let pendingWords: string[] | undefined;
let delivery: Task | undefined;

/** Not thrown, since no `catch` saves a window from the crash. */
function reportStale(when: string): void {
  const message = `a stale spell-check answer came ${when}, which crashes the window in Electron`;
  uncaught.escalate(reportOf(new Error(message), 'Uncaught'));
}

function answer(misspelt: unknown): void {
  validateArray(misspelt, 'misspeltWords');
  if (!pendingWords) reportStale('with no request pending');
  else if (delivery) reportStale('after a keystroke and before the next request');
  cancelTask(delivery);
  delivery = undefined;
  pendingWords = undefined;
}

function deliver(): void {
  delivery = undefined;
  const words = worlds.preload.Array.from(pendingWords!);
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
