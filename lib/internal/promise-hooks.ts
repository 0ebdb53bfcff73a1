// V8 has one set of promise hooks, and any of them slows every promise. All clients share it
// through this file, which installs each hook only while some client has one.
import { microtaskErrors } from './loop/microtasks.ts';

type Hook = (promise: Promise<unknown>, parent?: Promise<unknown>) => void;

export interface PromiseHooks {
  /** A promise was made. It has a `parent` if it continues one, by `then` or `await`. */
  init?: Hook;
  /** Around the reaction that resolves `promise`. */
  before?: Hook;
  after?: Hook;
  /** It was resolved or rejected, perhaps with another promise. */
  settled?: Hook;
}

const native = binding<{ setPromiseHooks(...hooks: (Hook | undefined)[]): void }>('hooks');
const clients = new Set<PromiseHooks>();

export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && error.message === 'Maximum call stack size exceeded';

function combine(name: keyof PromiseHooks): Hook | undefined {
  const hooks = [...clients].map((client) => client[name]).filter((hook) => hook !== undefined);
  if (hooks.length === 0) return undefined;
  return (promise, parent) => {
    for (let index = 0; index < hooks.length; index++) {
      const hook = hooks[index];
      try {
        if (name === 'init') hook(promise, parent);
        else hook(promise);
      } catch (error) {
        // The program is about to overflow the stack itself, where it can catch that.
        if (!isStackOverflow(error)) microtaskErrors.report(error);
      }
    }
  };
}

function install(): void {
  native.setPromiseHooks(combine('init'), combine('before'), combine('after'), combine('settled'));
}

/** Returns what removes the hooks again. What they throw is an uncaught error. */
export function addPromiseHooks(hooks: PromiseHooks): () => void {
  const client = { ...hooks };
  clients.add(client);
  install();
  return () => {
    if (clients.delete(client)) install();
  };
}
