// What the recorder needs of a page: each call into its code, its timers, and its changes.
import { recorder } from '../../internal/trace/native.ts';
import { hooks } from '../dom/jsdom.ts';
import { pageWatcher } from '../loop/calls.ts';
import { renderingSteps } from '../rendering/frames.ts';
import { noteMutation, reportChanges } from './changes.ts';

/** jsdom wraps each listener, handler and observer. */
function unwrapped(callback: Callback): Callback {
  const { objectReference } = callback as { objectReference?: unknown };
  return typeof objectReference === 'function' ? (objectReference as Callback) : callback;
}

export function install(): void {
  pageWatcher.timing = recorder.expect;
  pageWatcher.calling = (invoker, subject, callback) => {
    const isScript = typeof subject === 'string' && invoker(subject)[0].endsWith('-script');
    recorder.enterPage(isScript ? undefined : unwrapped(callback));
  };
  hooks.notifying = (callback) => {
    if (typeof callback === 'function') recorder.noteCallback(unwrapped(callback));
  };
  hooks.mutated = noteMutation;
  const paint = renderingSteps.pop()!;
  renderingSteps.push(() => {
    paint();
    reportChanges(true);
  });
}

export function finish(): void {
  reportChanges(false);
}
