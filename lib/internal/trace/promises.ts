// Promise reactions and `await` continuations as tasks and steps. The engine names each reaction
// by the promise that its result goes to.
import { addPromiseHooks } from '../promise-hooks.ts';
import { Stamp } from '../stamp.ts';
import { NONE, recorder } from './native.ts';

const { addReaction, beginReaction, nameReaction, endStep, isRejected, latestStep } = recorder;
const { addAdoption, addPastAdoption, beginAdoption } = recorder;
const { apply } = Reflect;
const NO_CAUSE = 0;

/** What a call of `then` was given. */
interface Handlers {
  promise: object;
  onFulfilled: unknown;
  onRejected: unknown;
}

interface State {
  /** The step that made the promise. `NONE` if that was before the hooks were set. */
  madeIn: number;
  settledIn: number;
  /** The job that is to resolve it, and the state of the promise for which that job waits. */
  cause: number;
  parent: State | undefined;
  handlers: Handlers | undefined;
  /** The latest reaction that waits for it. */
  waiter: number;
  /** Whether a handler is running whose result will resolve it. */
  mayReturn: boolean;
}

class Watched extends Stamp {
  readonly #state: State = {
    madeIn: NONE,
    settledIn: NONE,
    cause: NO_CAUSE,
    parent: undefined,
    handlers: undefined,
    waiter: NO_CAUSE,
    mayReturn: false,
  };

  static has(value: unknown): boolean {
    return Object(value) === value && #state in (value as object);
  }

  static stateOf(promise: object): State {
    return (#state in promise ? promise : new Watched(promise)).#state;
  }
}

const { stateOf } = Watched;

function addWaiter(state: State, parent: State, isThen: boolean): void {
  const isSettled = parent.settledIn !== NONE;
  state.parent = parent;
  if (isSettled && parent.cause !== NO_CAUSE) {
    // `await` has wrapped a plain value in a promise, which was taken for the reaction.
    state.cause = parent.cause;
    parent.cause = NO_CAUSE;
  } else {
    state.cause = addReaction(isSettled, isThen);
  }
  parent.waiter = state.cause;
}

function init(promise: object, awaited?: object): void {
  const state = stateOf(promise);
  state.madeIn = latestStep();
  if (awaited !== undefined) addWaiter(state, stateOf(awaited), false);
}

function settled(promise: object): void {
  stateOf(promise).settledIn = latestStep();
}

function before(promise: object): void {
  const state = stateOf(promise);
  const { cause, parent, handlers } = state;
  state.cause = NO_CAUSE;
  state.parent = state.handlers = undefined;
  // No reaction can run before its promise has settled, so this job is the engine's own.
  if (parent === undefined || (parent.settledIn === NONE && parent.madeIn !== NONE)) {
    beginAdoption(cause || addPastAdoption(state.madeIn, state.waiter));
    return;
  }
  beginReaction(cause, parent.settledIn);
  if (handlers === undefined) return;
  const handler = isRejected(handlers.promise) ? handlers.onRejected : handlers.onFulfilled;
  nameReaction(typeof handler === 'function' ? (handler as Callback) : undefined);
  state.mayReturn = true;
}

function after(promise: object): void {
  const state = stateOf(promise);
  if (state.mayReturn && state.settledIn === NONE) state.cause = addAdoption();
  state.mayReturn = false;
  endStep();
}

/** No hook is told a reaction's handlers, so the methods that take them are watched. */
function watchMethod(name: 'then' | 'finally'): void {
  const trap = {
    __proto__: null,
    apply(method: Callback, promise: object, args: unknown[]): unknown {
      const result = apply(method, promise, args) as object;
      if (!Watched.has(result) || Object(promise) !== promise) return result;
      const state = stateOf(result);
      // A subclass's constructor makes the promise, and so no hook hears what it waits for.
      if (state.parent === undefined && name === 'then') addWaiter(state, stateOf(promise), true);
      if (state.parent === undefined) return result;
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
