import { invalidArgType } from '../../internal/errors.ts';
import { nextTick } from '../../internal/loop/ticks.ts';
import { type Output, sequences } from '../../internal/readline/cursor.ts';
import { askForPromise, defineInterfaceClass } from '../../internal/readline/interface.ts';
import { isWritable } from '../../internal/streams/status.ts';
import { validateBoolean, validateInteger } from '../../internal/validate.ts';

const Interface = defineInterfaceClass({
  question: askForPromise,
  _complete(text: string, callback: Callback) {
    Promise.try(() => this.completer!(text)).then((answer) => callback(null, answer), callback);
  },
});

/** Collects cursor actions, to write them all at once. */
class Readline {
  #output: Output;
  #autoCommit: boolean;
  #pending = '';

  constructor(output: Output, { autoCommit = false } = {}) {
    if (!isWritable(output)) throw invalidArgType('stream', 'Writable', output);
    validateBoolean(autoCommit, 'options.autoCommit');
    this.#output = output;
    this.#autoCommit = autoCommit;
  }

  cursorTo(x: number, y?: number): this {
    validateInteger(x, 'x');
    if (y != null) validateInteger(y, 'y');
    return this.#add(sequences.to(x, y));
  }

  moveCursor(dx: number, dy: number): this {
    if (!dx && !dy) return this;
    validateInteger(dx, 'dx');
    validateInteger(dy, 'dy');
    return this.#add(sequences.by(dx, dy));
  }

  clearLine(side: number): this {
    validateInteger(side, 'dir', -1, 1);
    return this.#add(sequences.clearLine(side));
  }

  clearScreenDown(): this {
    return this.#add(sequences.clearScreenDown);
  }

  commit(): Promise<unknown> {
    const text = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => this.#output.write(text, resolve));
  }

  rollback(): this {
    this.#pending = '';
    return this;
  }

  #add(text: string): this {
    if (this.#autoCommit) nextTick(() => this.#output.write(text));
    else this.#pending += text;
    return this;
  }
}

export default {
  Interface,
  Readline,
  createInterface: (...args: unknown[]) => new Interface(...args),
};
