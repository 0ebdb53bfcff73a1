// Promise reactions and `await` continuations as tasks and steps. The engine names each reaction
// by the promise that its result goes to.
import { addPromiseHooks } from '../promise-hooks.ts';
import { NONE, recorder } from './native.ts';
import { Stamp } from './stamp.ts';

const { addReaction, beginAdoption, beginReaction, endStep, forget, latestStep } = recorder;
const { isRejected, nameReaction, resolvingLine } = recorder;
const { apply } = Reflect;
const NO_CAUSE = 0;

/** What a call of `then` was given. */
interface Handlers {
  promise: object;
  onFulfilled: unknown;
  onRejected: unknown;
}

interface State {
  /** The step and the user's line that last resolved or rejected the promise. */
  settledIn: number;
  settledAt: number;
  /** Its reaction, until that runs, and the state of the promise for which that waits. */
  cause: number;
  parent: State | undefined;
  handlers: Handlers | undefined;
}

class Watched extends Stamp {
  readonly #state: State = {
    settledIn: NONE,
    settledAt: NONE,
    cause: NO_CAUSE,
    parent: undefined,
    handlers: undefined,
  };

  static stateOf(promise: object): State {
    return (#state in promise ? promise : new Watched(promise)).#state;
  }
}

const { stateOf } = Watched;
/** The promise to which the running reaction's result goes. */
let reacting: State | undefined;

function init(promise: object, parent?: object): void {
  if (parent === undefined) return;
  const state = stateOf(promise);
  state.parent = stateOf(parent);
  state.cause = addReaction(state.parent.settledIn !== NONE);
}

function dropReaction(state: State): void {
  state.cause = NO_CAUSE;
  state.parent = state.handlers = undefined;
}

function settled(promise: object): void {
  const state = stateOf(promise);
  state.settledIn = latestStep();
  if (state.cause === NO_CAUSE) {
    state.settledAt = resolvingLine(state === reacting);
  } else {
    // It was no reaction, but the promise in which `await` wraps any other value.
    forget(state.cause);
    dropReaction(state);
  }
}

function before(promise: object): void {
  const state = stateOf(promise);
  reacting = state;
  const { parent, handlers } = state;
  if (parent === undefined) beginAdoption(state.settledIn, state.settledAt);
  else beginReaction(state.cause, parent.settledIn);
  if (handlers !== undefined) {
    const handler = isRejected(handlers.promise) ? handlers.onRejected : handlers.onFulfilled;
    nameReaction(typeof handler === 'function' ? (handler as Callback) : undefined);
  }
  state.settledIn = NONE;
  dropReaction(state);
}

function after(): void {
  reacting = undefined;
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
