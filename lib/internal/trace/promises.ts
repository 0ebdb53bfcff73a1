// Promise reactions and `await` continuations as tasks and steps. The engine names each reaction
// by the promise that its result goes to.
import { addPromiseHooks } from '../promise-hooks.ts';
import { NONE, recorder } from './native.ts';
import { Stamp } from './stamp.ts';

const { addReaction, beginAdoption, beginReaction, endStep, forget, latestStep } = recorder;
const { isRejected, nameReaction, promisingLine, runningLine } = recorder;
const { apply } = Reflect;
const NO_CAUSE = 0;

/** What a call of `then` was given. */
interface Handlers {
  promise: object;
  onFulfilled: unknown;
  onRejected: unknown;
}

interface State {
  settledIn: number;
  /** The step and the line that made the promise, or whose reaction returned a thenable for it. */
  by: number;
  line: number;
  hasReacted: boolean;
  /** It was made before the hooks were set, and may have settled unheard. */
  isOld: boolean;
  /** Its reaction, until that runs, and the state of the promise for which that waits. */
  cause: number;
  parent: State | undefined;
  handlers: Handlers | undefined;
}

class Watched extends Stamp {
  readonly #state: State = {
    settledIn: NONE,
    by: NONE,
    line: NONE,
    hasReacted: false,
    isOld: true,
    cause: NO_CAUSE,
    parent: undefined,
    handlers: undefined,
  };

  static stateOf(promise: object): State {
    return (#state in promise ? promise : new Watched(promise)).#state;
  }
}

const { stateOf } = Watched;

function init(promise: object, parent?: object): void {
  const state = stateOf(promise);
  state.isOld = false;
  if (parent === undefined) {
    state.by = latestStep();
    state.line = promisingLine();
  } else {
    state.parent = stateOf(parent);
    state.cause = addReaction(state.parent.settledIn !== NONE);
  }
}

function dropReaction(state: State): void {
  state.cause = NO_CAUSE;
  state.parent = state.handlers = undefined;
}

function settled(promise: object): void {
  const state = stateOf(promise);
  state.settledIn = latestStep();
  if (state.cause === NO_CAUSE) return;
  // It was no reaction, but the promise in which `await` wraps any other value.
  forget(state.cause);
  dropReaction(state);
}

function before(promise: object): void {
  const state = stateOf(promise);
  const { cause, parent, handlers } = state;
  dropReaction(state);
  // No reaction can run before its promise has settled, so this job is the engine's own.
  if (parent === undefined || (parent.settledIn === NONE && !parent.isOld)) {
    beginAdoption(cause, state.by, state.line, state.hasReacted);
    return;
  }
  beginReaction(cause, parent.settledIn);
  if (handlers === undefined) return;
  const handler = isRejected(handlers.promise) ? handlers.onRejected : handlers.onFulfilled;
  nameReaction(typeof handler === 'function' ? (handler as Callback) : undefined);
}

function after(promise: object): void {
  const state = stateOf(promise);
  if (state.settledIn === NONE) {
    state.by = latestStep();
    state.line = runningLine();
    state.hasReacted = true;
  }
  endStep();
}

/** No hook is told a reaction's handlers, so the methods that take them are watched. */
function watchMethod(name: 'then' | 'finally'): void {
  const trap = {
    __proto__: null,
    apply(method: Callback, promise: object, args: unknown[]): unknown {
      const result = apply(method, promise, args) as object;
      const state = Object(result) === result ? stateOf(result) : undefined;
      if (state?.parent === undefined) return result;
      const onFulfilled = args.length > 0 ? args[0] : undefined;
      const onRejected = name === 'finally' ? onFulfilled : args.length > 1 ? args[1] : undefined;
      state.handlers = { promise, onFulfilled, onRejected };
      return result;
    },
  };
  Reflect.set(Promise.prototype, name, new Proxy(Promise.prototype[name] as Callback, trap));
}

export function watchPromises(): void {
  watchMethod('then');
  watchMethod('finally');
  addPromiseHooks({ init, settled, before, after });
}
