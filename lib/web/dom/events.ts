// Builds the host's own interfaces on jsdom's events.
import { implOf, interfaceOf, jsdom, wrapperOf } from './jsdom.ts';
import type { ElementImpl, EventImpl, SignalImpl } from './types.ts';

interface PageTarget {
  addEventListener(type: string, listener: Callback, options?: object): void;
  removeEventListener(type: string, listener: Callback): void;
}

/** The page's own classes, as they were before it could replace them. */
export const { Event, EventTarget } = globalThis as unknown as {
  Event: new (type: string, init?: object) => object;
  EventTarget: new () => PageTarget;
};

jsdom.handlers.setupForSimpleEventAccessors(Object.getPrototypeOf(implOf(new EventTarget())), []);

/** Fires a trusted event of one of jsdom's interfaces. False if a listener cancelled it. */
export function fire(target: object, type: string, init?: object, kind = 'Event'): boolean {
  return jsdom.events.fireAnEvent(type, target, interfaceOf(kind), init);
}

/** The same for an event of one of the host's classes. */
export function dispatchTrusted(target: object, event: object): boolean {
  implOf<EventImpl>(event).isTrusted = true;
  return implOf(target)._dispatch(implOf(event));
}

/** Adds an `onTYPE` property for each type. `onSet` hears of each assignment. */
export function defineHandlers<Target extends object>(
  holder: Target,
  types: string[],
  onSet?: (target: Target, type: string) => void,
): void {
  for (const type of types) {
    Object.defineProperty(holder, `on${type}`, {
      configurable: true,
      enumerable: true,
      get() {
        return wrapperOf(jsdom.handlers.getCurrentEventHandlerValue(implOf(this), type));
      },
      set(value: unknown) {
        const isObject = Object(value) === value;
        const handler =
          isObject && jsdom.eventHandlerType.convert(globalThis, value, { context: type });
        implOf(this)._setEventHandlerFor(type, handler || null);
        onSet?.(this, type);
      },
    });
  }
}

/** A class of events that add read-only members, with these defaults, to `Event`. */
export function defineEventClass(name: string, defaults: object): typeof Event {
  const values = new WeakMap<object, Record<string, unknown>>();
  const Class = class extends Event {
    constructor(type: string, init: object = {}) {
      super(type, init);
      values.set(this, { ...defaults, ...init });
    }
  };
  for (const key of Object.keys(defaults)) {
    Object.defineProperty(Class.prototype, key, {
      configurable: true,
      enumerable: true,
      get() {
        return values.get(this)![key];
      },
    });
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: name, configurable: true });
  return Object.defineProperty(Class, 'name', { value: name });
}

export function toSignal(value: unknown): SignalImpl {
  return interfaceOf<SignalImpl>('AbortSignal').convert(globalThis, value, {
    context: 'The signal',
  });
}

export function toElement(value: unknown): ElementImpl {
  return interfaceOf<ElementImpl>('Element').convert(globalThis, value, { context: 'The target' });
}
