// `AsyncResource`: calls functions in the async context in which it was made.
import { getAsyncContext, setAsyncContext } from '../async-context.ts';
import { codedError } from '../errors.ts';
import { validateFunction, validateString } from '../validate.ts';
import { announce, currentId, enter, hooks, leave, newScope, type Scope } from './scopes.ts';

type Options = { triggerAsyncId?: number; requireManualDestroy?: boolean };

const destroying = () => load<typeof import('./destroy.ts')>('./destroy.ts');

export class AsyncResource {
  #scope: Scope;
  #context = getAsyncContext();

  constructor(type: string, options: Options | number = {}) {
    validateString(type, 'type');
    const { triggerAsyncId = currentId(), requireManualDestroy }: Options =
      typeof options === 'number' ? { triggerAsyncId: options } : options;
    if (!Number.isSafeInteger(triggerAsyncId) || triggerAsyncId < -1) {
      const message = `Invalid triggerAsyncId value: ${triggerAsyncId}`;
      throw codedError(RangeError, 'ERR_INVALID_ASYNC_ID', message);
    }
    this.#scope = newScope(this, triggerAsyncId);
    if (hooks.enabled.length === 0) return;
    if (type === '' && hooks.have('init')) {
      throw codedError(TypeError, 'ERR_ASYNC_TYPE', 'Invalid name for async "type": ');
    }
    announce(this.#scope, type);
    if (!requireManualDestroy) destroying().destroyWhenCollected(this.#scope);
  }

  static bind(fn: Callback, type?: string, thisArg?: unknown): Callback {
    return new AsyncResource(type || fn?.name || 'bound-anonymous-fn').bind(fn, thisArg);
  }

  runInAsyncScope<Result>(
    fn: (...args: never[]) => Result,
    thisArg?: unknown,
    ...args: unknown[]
  ): Result {
    const outer = getAsyncContext();
    setAsyncContext(this.#context);
    enter(this.#scope);
    try {
      return Reflect.apply(fn, thisArg, args);
    } finally {
      setAsyncContext(outer);
      leave(this.#scope);
    }
  }

  bind(fn: Callback, thisArg?: unknown): Callback {
    validateFunction(fn, 'fn');
    const resource = this;
    function bound(this: unknown, ...args: unknown[]) {
      return resource.runInAsyncScope(fn, thisArg === undefined ? this : thisArg, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length });
  }

  emitDestroy(): this {
    if (hooks.enabled.length > 0) destroying().destroy(this.#scope);
    return this;
  }

  asyncId(): number {
    return this.#scope.id;
  }

  triggerAsyncId(): number {
    return this.#scope.trigger;
  }
}
