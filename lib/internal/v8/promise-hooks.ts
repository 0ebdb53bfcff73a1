// `v8.promiseHooks`.
import { invalidArgType } from '../errors.ts';
import { addPromiseHooks, type PromiseHooks } from '../promise-hooks.ts';

/** An async hook would make a promise each time that it heard of one. */
function add(hooks: Record<string, unknown>): () => void {
  for (const [name, hook] of Object.entries(hooks)) {
    const isAsync = `${(hook as Record<symbol, unknown>)?.[Symbol.toStringTag]}`.startsWith(
      'Async',
    );
    if (typeof hook !== 'function' || isAsync)
      throw invalidArgType(`${name}Hook`, 'Function', hook);
  }
  return addPromiseHooks(hooks);
}

export const promiseHooks = {
  onInit: (init: unknown) => add({ init }),
  onBefore: (before: unknown) => add({ before }),
  onAfter: (after: unknown) => add({ after }),
  onSettled: (settled: unknown) => add({ settled }),
  createHook: ({ init, before, after, settled }: PromiseHooks = {}) =>
    add(
      Object.fromEntries(
        Object.entries({ init, before, after, settled }).filter(([, hook]) => hook),
      ),
    ),
};
