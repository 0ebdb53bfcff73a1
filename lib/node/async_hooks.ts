import { AsyncResource } from '../internal/async-hooks/resource.ts';
import { currentId, currentScope } from '../internal/async-hooks/scopes.ts';
import { AsyncLocalStorage } from '../internal/async-hooks/storage.ts';

export default {
  AsyncLocalStorage,
  AsyncResource,
  executionAsyncId: currentId,
  triggerAsyncId: () => currentScope()?.trigger ?? 0,
};
