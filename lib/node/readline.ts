import { clearLine, clearScreenDown, cursorTo, moveCursor } from '../internal/readline/cursor.ts';
import {
  ask,
  askForPromise,
  defineInterfaceClass,
  type Interface as Shape,
} from '../internal/readline/interface.ts';
import { emitKeypressEvents } from '../internal/readline/keypress.ts';
import { promisifyCustom } from '../internal/util/promisify.ts';
import type { Signal } from '../internal/validate.ts';
import promises from './readline/promises.ts';

function question(
  this: Shape,
  query: string,
  options?: { signal?: Signal } | Callback,
  callback?: Callback,
): void {
  const [signal, answer] =
    typeof options === 'function' ? [undefined, options] : [options?.signal, callback];
  if (typeof answer === 'function') ask(this, query, signal, { answer });
}
Object.defineProperty(question, promisifyCustom, {
  value: askForPromise,
});

const Interface = defineInterfaceClass({
  question,
  _complete(text: string, callback: Callback) {
    // Only a completer that declares two parameters takes a callback.
    if (this.completer!.length === 2) this.completer!(text, callback);
    else callback(null, this.completer!(text));
  },
});

export default {
  Interface,
  createInterface: (...args: unknown[]) => new Interface(...args),
  clearLine,
  clearScreenDown,
  cursorTo,
  moveCursor,
  emitKeypressEvents,
  promises,
};
