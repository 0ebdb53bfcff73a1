// `EventTarget`. There is no tree, so an event only ever visits its target.

import { codedError, invalidArgType, invalidThis, missingArgs } from '../errors.ts';
import { throwLater } from '../loop/ticks.ts';
import { watching } from '../loop/watchers.ts';
import { type Signal, validateAbortSignal } from '../validate.ts';
import { defineInterface } from '../web-interface.ts';
import { EventEmitter } from './emitter.ts';
import {
  CustomEvent,
  DISPATCHING,
  Event,
  events,
  IN_PASSIVE_LISTENER,
  STOPPED_AT_ONCE,
} from './event.ts';

export { CustomEvent, Event };

/** An option: the listener runs even after `stopImmediatePropagation`. */
export const UNSTOPPABLE = Symbol('unstoppable');
/** An option: the listener gets the value that `targets.emit` was given, and no event. */
export const WANTS_VALUE = Symbol('wantsValue');
/** A subclass's method, called with a type and its number of listeners when that changes. */
export const listenersChanged = Symbol('listenersChanged');
/** A subclass's method that wraps a value from `targets.emit`, if a listener wants an event. */
export const createEvent = Symbol('createEvent');

type Listener = Callback | { handleEvent?: Callback };

interface ListenerOptions {
  once?: boolean;
  capture?: boolean;
  passive?: boolean;
  signal?: Signal;
  [UNSTOPPABLE]?: boolean;
  [WANTS_VALUE]?: boolean;
}

/** A link of a type's chain. A removed one keeps `next`, since a dispatch may stand on it. */
interface Registration {
  listener: Listener;
  capture: boolean;
  once: boolean;
  passive: boolean;
  unstoppable: boolean;
  wantsValue: boolean;
  removed: boolean;
  leaveSignal: (() => void) | undefined;
  next: Registration | undefined;
}

interface Chain {
  next: Registration | undefined;
  count: number;
}

/** What the runtime needs of a target, and programs cannot reach. */
export const targets = {} as {
  is(value: object): boolean;
  types(target: EventTarget): string[];
  count(target: EventTarget, type: string): number;
  listeners(target: EventTarget, type: string): Listener[];
  clear(target: EventTarget, type: string): void;
  limit(target: EventTarget): number;
  setLimit(target: EventTarget, limit: number): void;
  /** Tells the listeners of `value`, in `event` if there is one. Returns whether there were any. */
  emit(target: EventTarget, type: string, value: unknown, event?: Event): boolean;
};

export function isEventTarget(value: unknown): value is EventTarget {
  return typeof value === 'object' && value !== null && targets.is(value);
}

function invoke(listener: Listener, target: EventTarget, argument: unknown): void {
  if (typeof listener === 'function') watching.calling?.(listener);
  try {
    const result = (
      typeof listener === 'function'
        ? listener.call(target, argument)
        : listener.handleEvent?.(argument)
    ) as PromiseLike<unknown> | undefined;
    if (typeof result?.then === 'function') result.then(undefined, throwLater);
  } catch (error) {
    throwLater(error);
  }
}

function isListener(listener: unknown): listener is Listener {
  if (listener == null) return false;
  if (typeof listener === 'function' || typeof listener === 'object') return true;
  throw invalidArgType('listener', 'EventListener', listener);
}

const NO_OPTIONS: ListenerOptions = {};

function toOptions(options: unknown): ListenerOptions {
  if (options == null) return NO_OPTIONS;
  if (typeof options === 'boolean') return { capture: options };
  if (typeof options === 'object' || typeof options === 'function') return options;
  throw invalidArgType('options', 'Object', options);
}

export interface EventTarget {
  [listenersChanged]?(type: string, count: number): void;
  [createEvent]?(value: unknown, type: string): Event;
}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the merged members are optional.
export class EventTarget {
  #chains: Map<string, Chain> | undefined;
  #limit = EventEmitter.defaultMaxListeners;
  #warned = false;

  static {
    const registrations = (target: EventTarget, type: string) => {
      const all: Registration[] = [];
      for (let each = target.#chains?.get(type)?.next; each; each = each.next) all.push(each);
      return all;
    };
    targets.is = (value) => #chains in value;
    targets.types = (target) =>
      [...(target.#chains?.keys() ?? [])].filter((type) => targets.count(target, type) > 0);
    targets.count = (target, type) => target.#chains?.get(type)?.count ?? 0;
    targets.listeners = (target, type) => registrations(target, type).map((each) => each.listener);
    targets.clear = (target, type) => {
      for (const each of registrations(target, type)) {
        target.#remove(type, each.listener, each.capture);
      }
    };
    targets.limit = (target) => target.#limit;
    targets.setLimit = (target, limit) => {
      target.#limit = limit;
      target.#warned = false;
    };
    targets.emit = (target, type, value, event) => target.#emit(type, value, event);
  }

  addEventListener(type: string, listener: Listener | null, options: unknown = undefined): void {
    if (!isEventTarget(this)) throw invalidThis('EventTarget');
    if (arguments.length < 2) throw missingArgs('type', 'listener');
    const given = toOptions(options);
    const { once, passive, signal } = given;
    const capture = Boolean(given.capture);
    validateAbortSignal(signal, 'options.signal');
    if (!isListener(listener) || signal?.aborted) return;
    const name = `${type}`;

    this.#chains ??= new Map();
    let chain = this.#chains.get(name);
    if (!chain) {
      chain = { next: undefined, count: 0 };
      this.#chains.set(name, chain);
    }
    let last: Chain | Registration = chain;
    for (let each = chain.next; each; each = each.next) {
      if (each.listener === listener && each.capture === capture) return;
      last = each;
    }
    last.next = {
      listener,
      capture,
      once: Boolean(once),
      passive: Boolean(passive),
      unstoppable: given[UNSTOPPABLE] === true,
      wantsValue: given[WANTS_VALUE] === true,
      removed: false,
      leaveSignal: signal && this.#removeOnAbort(signal, name, listener, capture),
      next: undefined,
    };
    if (++chain.count > this.#limit && this.#limit > 0 && !this.#warned) {
      this.#warned = true;
      const { warnOfLeak } = load<typeof import('./emitter-faults.ts')>('./emitter-faults.ts');
      warnOfLeak(this, name, chain.count, this.#limit, 'EventTarget');
    }
    this[listenersChanged]?.(name, chain.count);
  }

  removeEventListener(type: string, listener: Listener | null, options: unknown = undefined): void {
    if (!isEventTarget(this)) throw invalidThis('EventTarget');
    if (arguments.length < 2) throw missingArgs('type', 'listener');
    if (!isListener(listener)) return;
    this.#remove(`${type}`, listener, Boolean(toOptions(options).capture));
  }

  dispatchEvent(event: Event): boolean {
    if (!isEventTarget(this)) throw invalidThis('EventTarget');
    if (arguments.length === 0) throw missingArgs('event');
    if (!events.is(event)) throw invalidArgType('event', 'Event', event);
    if (events.has(event, DISPATCHING)) {
      const message = `The event "${event.type}" is already being dispatched`;
      throw codedError(Error, 'ERR_EVENT_RECURSION', message);
    }
    this.#emit(event.type, event, event);
    return !event.defaultPrevented;
  }

  #removeOnAbort(signal: Signal, type: string, listener: Listener, capture: boolean) {
    const remove = () => this.#remove(type, listener, capture);
    signal.addEventListener('abort', remove, { [UNSTOPPABLE]: true });
    return () => signal.removeEventListener('abort', remove);
  }

  #remove(type: string, listener: Listener, capture: boolean): void {
    const chain = this.#chains?.get(type);
    if (!chain) return;
    for (let last: Chain | Registration = chain; last.next; last = last.next) {
      const each = last.next;
      if (each.listener !== listener || each.capture !== capture) continue;
      last.next = each.next;
      each.removed = true;
      // A lone type stays, since it usually comes back; any more could pile up for ever.
      if (--chain.count === 0 && this.#chains!.size > 1) this.#chains!.delete(type);
      each.leaveSignal?.();
      this[listenersChanged]?.(type, chain.count);
      return;
    }
  }

  #emit(type: string, value: unknown, given: Event | undefined): boolean {
    let event = given;
    if (event) events.aim(event, this);
    const first = this.#chains?.get(type)?.next;
    for (let each = first, next = first; each; each = next) {
      next = each.next;
      if (each.removed) continue;
      if (event && !each.unstoppable && events.has(event, STOPPED_AT_ONCE)) continue;
      if (each.once) this.#remove(type, each.listener, each.capture);
      if (each.wantsValue) {
        invoke(each.listener, this, value);
        continue;
      }
      if (!event) {
        event = this[createEvent]?.(value, type) ?? new CustomEvent(type, { detail: value });
        events.aim(event, this);
      }
      if (each.passive) events.set(event, IN_PASSIVE_LISTENER, true);
      invoke(each.listener, this, event);
      if (each.passive) events.set(event, IN_PASSIVE_LISTENER, false);
    }
    if (event) events.set(event, DISPATCHING, false);
    return first !== undefined;
  }
}

defineInterface(EventTarget, []);

/** Defines the property `onTYPE`, which holds one listener. */
export function defineEventHandler(prototype: EventTarget, type: string): void {
  const handlers = new WeakMap<EventTarget, unknown>();
  function callHandler(this: EventTarget, event: Event) {
    const handler = handlers.get(this) as Callback;
    watching.calling?.(handler);
    return handler.call(this, event);
  }
  Object.defineProperty(prototype, `on${type}`, {
    enumerable: true,
    configurable: true,
    get(this: EventTarget) {
      if (!isEventTarget(this)) throw invalidThis('EventTarget');
      return handlers.get(this) ?? null;
    },
    set(this: EventTarget, handler: unknown) {
      handlers.set(this, handler);
      if (typeof handler === 'function') this.addEventListener(type, callHandler);
      else this.removeEventListener(type, callHandler);
    },
  });
}
