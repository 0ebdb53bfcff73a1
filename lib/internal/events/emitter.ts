// `EventEmitter`. It is a function, since packages still inherit with `EventEmitter.call(this)`.
import { codedError } from '../errors.ts';
import { inspect } from '../inspect.ts';
import { validateFunction } from '../validate.ts';

type EventName = string | symbol;
type Listener = Callback & { listener?: Callback };

export interface EventEmitter {
  _events: Record<EventName, Listener | Listener[] | undefined>;
  _eventsCount: number;
  on(name: EventName, listener: Callback): this;
  once(name: EventName, listener: Callback): this;
  removeListener(name: EventName, listener: Callback): this;
  emit(name: EventName, ...args: unknown[]): boolean;
  listenerCount(name: EventName): number;
}

export const EventEmitter = function EventEmitter(this: EventEmitter) {
  this._events = Object.create(null);
  this._eventsCount = 0;
} as unknown as { new (options?: object): EventEmitter; prototype: EventEmitter };

const listenersOf = (emitter: EventEmitter, name: EventName) =>
  [emitter._events[name] ?? []].flat();

Object.assign(EventEmitter.prototype, {
  on(this: EventEmitter, name: EventName, listener: Listener) {
    validateFunction(listener, 'listener');
    if (this._events.newListener) this.emit('newListener', name, listener.listener ?? listener);
    this._events[name] = [...listenersOf(this, name), listener];
    return this;
  },
  once(this: EventEmitter, name: EventName, listener: Callback) {
    const wrapper = (...args: unknown[]) => {
      this.removeListener(name, wrapper);
      return listener.apply(this, args);
    };
    return this.on(name, Object.assign(wrapper, { listener }));
  },
  removeListener(this: EventEmitter, name: EventName, listener: Callback) {
    const others = (each: Listener) => each !== listener && each.listener !== listener;
    this._events[name] = listenersOf(this, name).filter(others);
    return this;
  },
  emit(this: EventEmitter, name: EventName, ...args: unknown[]) {
    const listeners = listenersOf(this, name);
    if (name === 'error' && listeners.length === 0) {
      if (args[0] instanceof Error) throw args[0];
      throw codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${inspect(args[0])})`);
    }
    for (const listener of listeners) listener.apply(this, args);
    return listeners.length > 0;
  },
  listenerCount(this: EventEmitter, name: EventName) {
    return listenersOf(this, name).length;
  },
});
