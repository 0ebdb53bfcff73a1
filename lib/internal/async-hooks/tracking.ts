// Gives a scope to each timer, immediate, tick, microtask, native callback and promise. None of it
// runs until a program enables a hook or asks for an execution id.
import { setWatcher, type Watcher } from '../loop/watchers.ts';
import { addPromiseHooks, type PromiseHooks } from '../promise-hooks.ts';
import { Stamp } from '../stamp.ts';
import { destroy, destroyWhenCollected } from './destroy.ts';
import { naming } from './naming.ts';
import {
  announce,
  currentScope,
  emit,
  enter,
  hooks,
  isInsidePromise,
  leave,
  newScope,
  type Scope,
} from './scopes.ts';

const native = binding<{
  watchCallbacks(wrap?: (callback: Callback) => Callback, announce?: (type: string) => void): void;
}>('hooks');

const scopes = new WeakMap<object, Scope>();

function inScope(scope: Scope, callback: Callback, isLastCall: () => boolean): Callback {
  return function (this: unknown, ...args: unknown[]) {
    enter(scope);
    try {
      return callback.apply(this, args);
    } finally {
      leave(scope);
      if (isLastCall()) destroy(scope);
    }
  };
}

function finished(resource: object): void {
  const scope = scopes.get(resource);
  if (scope && scopes.delete(resource)) destroy(scope);
}

const always = () => true;
const never = () => false;

const queued: Watcher = {
  wrap(callback, type, resource) {
    const scope = newScope(resource);
    const reportsItsEnd = type === 'Timeout' || type === 'Immediate';
    if (reportsItsEnd) scopes.set(resource, scope);
    announce(scope, type);
    return inScope(scope, callback, reportsItsEnd ? never : always);
  },
  finished,
};

/** Native callbacks whose binding has yet to return. */
const unannounced: { scope: Scope; type: string | undefined; isRequest: boolean }[] = [];

function wrapNative(callback: Callback): Callback {
  const { resource = {}, type } = naming.next ?? {};
  naming.next = undefined;
  const pending = { scope: newScope(resource), type, isRequest: false };
  unannounced.push(pending);
  return inScope(pending.scope, callback, () => pending.isRequest);
}

/** `held` names what the binding added to the things that hold the loop, if it added any. */
function announceNative(held: string): void {
  for (const pending of unannounced.splice(0)) {
    pending.isRequest = pending.type === undefined && held.includes('Req');
    if (pending.type !== undefined) scopes.set(pending.scope.resource, pending.scope);
    else if (!pending.isRequest) destroyWhenCollected(pending.scope);
    announce(pending.scope, pending.type ?? (held.toUpperCase() || 'NATIVECALLBACK'));
  }
}

/** A promise's scope is a field of its own, which is much quicker than a `WeakMap`. */
class Tracked extends Stamp {
  #scope: Scope;

  constructor(promise: object, trigger: number | undefined) {
    super(promise);
    this.#scope = newScope(promise, trigger, true);
  }

  static scopeOf(promise: object): Scope | undefined {
    return #scope in promise ? promise.#scope : undefined;
  }

  static track(promise: object, trigger?: number): Scope {
    return (#scope in promise ? promise : new Tracked(promise, trigger)).#scope;
  }
}

const promiseHooks: PromiseHooks = {
  init(promise, parent) {
    const scope = Tracked.track(promise, parent && Tracked.track(parent).id);
    destroyWhenCollected(scope);
    announce(scope, 'PROMISE');
  },
  before(promise) {
    enter(Tracked.track(promise));
  },
  after(promise) {
    const scope = Tracked.scopeOf(promise);
    if (!scope || scope !== currentScope()) return;
    leave(scope);
    if (!wantsPromises) followHooks();
  },
  settled(promise) {
    const scope = Tracked.scopeOf(promise);
    if (scope) emit('promiseResolve', true, scope.id);
  },
};

let idsWereAskedFor = false;
let wantsPromises = false;
let removePromiseHooks: (() => void) | undefined;

/** Tracks what the enabled hooks need, and no more. */
export function followHooks(): void {
  naming.isWanted = hooks.enabled.length > 0;
  const tracks = naming.isWanted || idsWereAskedFor;
  setWatcher(queued, tracks);
  if (tracks) native.watchCallbacks(wrapNative, announceNative);
  else native.watchCallbacks();
  wantsPromises = hooks.enabled.some((hook) => hook.trackPromises);
  if (wantsPromises) {
    removePromiseHooks ??= addPromiseHooks(promiseHooks);
  } else if (!isInsidePromise()) {
    // Otherwise this waits for the `after` that closes the promise's scope.
    removePromiseHooks?.();
    removePromiseHooks = undefined;
  }
}

export function trackIds(): void {
  idsWereAskedFor = true;
  followHooks();
}

naming.finished = finished;
