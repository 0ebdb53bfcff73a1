import { AsyncResource } from '../internal/async-hooks/resource.ts';
import { currentId, currentScope, type Hook } from '../internal/async-hooks/scopes.ts';
import { AsyncLocalStorage } from '../internal/async-hooks/storage.ts';

/** The resource of code that runs in no scope, such as the entry script. */
const topLevel = {};
let tracksIds = false;

/** Callbacks get ids only from the first question on, so that other programs pay nothing. */
function trackIds(): void {
  if (tracksIds) return;
  tracksIds = true;
  load<typeof import('../internal/async-hooks/tracking.ts')>(
    '../internal/async-hooks/tracking.ts',
  ).trackIds();
}

export default {
  AsyncLocalStorage,
  AsyncResource,
  createHook(callbacks: Partial<Hook>): object {
    const { AsyncHook } = load<typeof import('../internal/async-hooks/hook.ts')>(
      '../internal/async-hooks/hook.ts',
    );
    return new AsyncHook(callbacks);
  },
  executionAsyncId(): number {
    trackIds();
    return currentId();
  },
  triggerAsyncId(): number {
    trackIds();
    return currentScope()?.trigger ?? 0;
  },
  executionAsyncResource(): object {
    trackIds();
    return currentScope()?.resource ?? topLevel;
  },
};
