// `EventEmitter`. It is a function, since packages still inherit with `EventEmitter.call(this)`.
// Packages also read `_events`, where a name has nothing, one listener or an array of several.
import { defineLazy } from '../lazy.ts';
import { watching } from '../loop/watchers.ts';
import { validateBoolean, validateFunction, validateNumber } from '../validate.ts';

export type EventName = string | symbol;
type Listener = Callback & { listener?: Callback };
type Listeners = Listener[] & { warned?: boolean };
export type ListenerTable = Record<EventName, Listener | Listeners | undefined>;

const errorMonitor = Symbol('events.errorMonitor');
export const captureRejectionSymbol: unique symbol = Symbol.for('nodejs.rejection') as never;
const CAPTURES = Symbol('kCapture');
/** Whether the table came with slots that outlive their listeners, so that it keeps its shape. */
const KEEPS_SLOTS = Symbol('shapeMode');
const KEPT_SLOTS = new Set<EventName>(
  'close error prefinish finish drain data end readable unpipe connect timeout'.split(' '),
);

export interface EventEmitter {
  _events: ListenerTable;
  _eventsCount: number;
  _maxListeners: number | undefined;
  [CAPTURES]: boolean;
  [KEEPS_SLOTS]: boolean;
  [captureRejectionSymbol]?(error: unknown, name: EventName, ...args: unknown[]): void;
  setMaxListeners(limit: number): this;
  getMaxListeners(): number;
  emit(name: EventName, ...args: unknown[]): boolean;
  addListener(name: EventName, listener: Callback): this;
  on(name: EventName, listener: Callback): this;
  prependListener(name: EventName, listener: Callback): this;
  once(name: EventName, listener: Callback): this;
  prependOnceListener(name: EventName, listener: Callback): this;
  removeListener(name: EventName, listener: Callback): this;
  off(name: EventName, listener: Callback): this;
  removeAllListeners(name?: EventName): this;
  listeners(name: EventName): Callback[];
  rawListeners(name: EventName): Callback[];
  listenerCount(name: EventName, listener?: Callback): number;
  eventNames(): EventName[];
}

/** The type of a constructor that can be extended, and also called on an object that exists. */
export interface CallableClass<Instance, Options> {
  new (options?: Options): Instance;
  (this: Instance, options?: Options): void;
  prototype: Instance;
}

export interface EmitterOptions {
  captureRejections?: boolean;
}

export const EventEmitter = function (this: EventEmitter, options?: EmitterOptions) {
  statics.init.call(this, options);
} as CallableClass<EventEmitter, EmitterOptions> & { defaultMaxListeners: number };

const faults = () => load<typeof import('./emitter-faults.ts')>('./emitter-faults.ts');
const emptyTable = () => ({ __proto__: null }) as unknown as ListenerTable;
const unwrap = (listener: Listener) => listener.listener ?? listener;

let defaultMaxListeners = 10;
/** How many `emit` calls are walking an array. While any is, arrays change only at their end. */
let walks = 0;

function init(this: EventEmitter, options?: EmitterOptions): void {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
    this._events = emptyTable();
    this._eventsCount = 0;
    this[KEEPS_SLOTS] = false;
  }
  this._maxListeners = this._maxListeners || undefined;
  this[CAPTURES] = captures(options);
}

function captures(options: EmitterOptions | undefined): boolean {
  if (!options?.captureRejections) return EventEmitter.prototype[CAPTURES];
  validateBoolean(options.captureRejections, 'options.captureRejections');
  return true;
}

/** In place of the constructor, for a stream, whose table has a slot for each usual event. */
export function initWithSlots(
  emitter: EventEmitter,
  table: ListenerTable,
  options: EmitterOptions | undefined,
): void {
  if (emitter._events !== undefined) {
    init.call(emitter, options);
    return;
  }
  emitter._events = table;
  emitter._eventsCount = 0;
  emitter._maxListeners = undefined;
  emitter[KEEPS_SLOTS] = true;
  emitter[CAPTURES] = captures(options);
}

export function maxListenersOf(emitter: EventEmitter): number {
  return emitter._maxListeners ?? defaultMaxListeners;
}

function add(emitter: EventEmitter, name: EventName, listener: Listener, first: boolean): void {
  validateFunction(listener, 'listener');
  if (emitter._events === undefined) {
    emitter._events = emptyTable();
    emitter._eventsCount = 0;
  } else if (emitter._events.newListener !== undefined) {
    emitter.emit('newListener', name, unwrap(listener));
  }
  const table = emitter._events;
  let present = table[name];
  if (present === undefined) {
    table[name] = listener;
    emitter._eventsCount++;
    return;
  }
  if (typeof present === 'function') {
    present = table[name] = first ? [listener, present] : [present, listener];
  } else if (first) {
    present = changeable(table, name, present);
    present.unshift(listener);
  } else {
    present.push(listener);
  }
  const limit = maxListenersOf(emitter);
  if (limit > 0 && present.length > limit && !present.warned) {
    present.warned = true;
    faults().warnOfLeak(emitter, name, present.length, limit);
  }
}

function changeable(table: ListenerTable, name: EventName, listeners: Listeners): Listeners {
  if (walks === 0) return listeners;
  const copy: Listeners = listeners.slice();
  if (listeners.warned) copy.warned = true;
  table[name] = copy;
  return copy;
}

function vacate(emitter: EventEmitter, name: EventName): void {
  emitter._eventsCount--;
  if (emitter[KEEPS_SLOTS] && KEPT_SLOTS.has(name)) emitter._events[name] = undefined;
  else if (emitter._eventsCount === 0 && !emitter[KEEPS_SLOTS]) emitter._events = emptyTable();
  else delete emitter._events[name];
}

function firingOnce(emitter: EventEmitter, name: EventName, listener: Callback): Listener {
  validateFunction(listener, 'listener');
  let fired = false;
  function onceWrapper(...args: unknown[]) {
    if (fired) return undefined;
    fired = true;
    emitter.removeListener(name, onceWrapper);
    return listener.apply(emitter, args);
  }
  onceWrapper.listener = listener;
  return onceWrapper;
}

function rawListenersOf(emitter: EventEmitter, name: EventName): Listener[] {
  const present = emitter._events?.[name];
  if (present === undefined) return [];
  return typeof present === 'function' ? [present] : present.slice();
}

function emitToSeveral(this: EventEmitter, listeners: Listeners, name: EventName, ...args: []) {
  walks++;
  try {
    for (let at = 0, count = listeners.length; at < count; at++) {
      const result = listeners[at].apply(this, args);
      if (result != null && this[CAPTURES]) watchResult.call(this, result, name, ...args);
    }
  } finally {
    walks--;
  }
}

function watchResult(this: EventEmitter, result: unknown, name: EventName, ...args: unknown[]) {
  faults().onRejection(this, result, (error) => {
    if (typeof this[captureRejectionSymbol] === 'function') {
      this[captureRejectionSymbol](error, name, ...args);
      return;
    }
    // An error listener that rejects in its turn must not come back here.
    this[CAPTURES] = false;
    try {
      this.emit('error', error);
    } finally {
      this[CAPTURES] = true;
    }
  });
}

function addListener(this: EventEmitter, name: EventName, listener: Callback) {
  add(this, name, listener, false);
  return this;
}

function removeListener(this: EventEmitter, name: EventName, listener: Callback) {
  validateFunction(listener, 'listener');
  const table = this._events;
  const present = table?.[name];
  if (present === undefined) return this;
  let removed = listener;
  if (typeof present === 'function') {
    if (present !== listener && present.listener !== listener) return this;
    removed = unwrap(present);
    vacate(this, name);
  } else {
    let at = present.length - 1;
    while (at >= 0 && present[at] !== listener && present[at].listener !== listener) at--;
    if (at < 0) return this;
    if (present.length === 1) vacate(this, name);
    else if (present.length === 2) table[name] = present[1 - at];
    else removeAt(changeable(table, name, present), at);
  }
  if (table.removeListener !== undefined) this.emit('removeListener', name, removed);
  return this;
}

function removeAt(listeners: Listeners, index: number): void {
  for (let at = index + 1; at < listeners.length; at++) listeners[at - 1] = listeners[at];
  listeners.pop();
}

const methods: Partial<EventEmitter> & ThisType<EventEmitter> = {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  setMaxListeners(limit) {
    validateNumber(limit, 'setMaxListeners', 0);
    this._maxListeners = limit;
    return this;
  },

  getMaxListeners() {
    return maxListenersOf(this);
  },

  // `args` is only ever passed on whole, so that the compiler need not allocate it.
  emit(name, ...args) {
    const table = this._events;
    if (name === 'error') {
      if (table?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (table?.error === undefined) throw faults().unhandledError(args[0]);
    }
    const present = table?.[name];
    if (present === undefined) return false;
    watching.calling?.(present);
    if (typeof present === 'function') {
      const result = present.apply(this, args);
      if (result != null && this[CAPTURES]) watchResult.call(this, result, name, ...args);
    } else {
      emitToSeveral.call(this, present, name, ...(args as []));
    }
    return true;
  },

  addListener,
  on: addListener,

  prependListener(name, listener) {
    add(this, name, listener, true);
    return this;
  },

  once(name, listener) {
    this.on(name, firingOnce(this, name, listener));
    return this;
  },

  prependOnceListener(name, listener) {
    this.prependListener(name, firingOnce(this, name, listener));
    return this;
  },

  removeListener,
  off: removeListener,

  removeAllListeners(name) {
    const table = this._events;
    if (table === undefined) return this;
    const announced = table.removeListener !== undefined;
    if (arguments.length === 0) {
      if (announced) {
        for (const each of Reflect.ownKeys(table)) {
          if (each !== 'removeListener') this.removeAllListeners(each);
        }
        this.removeAllListeners('removeListener');
      }
      this._events = emptyTable();
      this._eventsCount = 0;
      this[KEEPS_SLOTS] = false;
    } else if (announced) {
      for (const each of rawListenersOf(this, name!).reverse()) this.removeListener(name!, each);
    } else if (table[name!] !== undefined) {
      vacate(this, name!);
    }
    return this;
  },

  listeners(name) {
    return rawListenersOf(this, name).map(unwrap);
  },

  rawListeners(name) {
    return rawListenersOf(this, name);
  },

  listenerCount(name, listener) {
    const present = this._events?.[name];
    if (present === undefined) return 0;
    if (listener == null) return typeof present === 'function' ? 1 : present.length;
    const matches = (each: Listener) => each === listener || each.listener === listener;
    return rawListenersOf(this, name).filter(matches).length;
  },

  eventNames() {
    if (!(this._eventsCount > 0)) return [];
    return Reflect.ownKeys(this._events).filter((name) => this._events[name] !== undefined);
  },
};
Object.assign(EventEmitter.prototype, methods);
Object.defineProperty(EventEmitter.prototype, CAPTURES, { value: false, writable: true });

const statics = Object.assign(EventEmitter, {
  EventEmitter,
  usingDomains: false,
  captureRejectionSymbol,
  errorMonitor,
  init,
});

Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => EventEmitter.prototype[CAPTURES],
    set(value: unknown) {
      validateBoolean(value, 'EventEmitter.captureRejections');
      EventEmitter.prototype[CAPTURES] = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(limit: unknown) {
      validateNumber(limit, 'defaultMaxListeners', 0);
      defaultMaxListeners = limit;
    },
  },
});

const awaiting = () => load<typeof import('./awaiting.ts')>('./awaiting.ts');
const listeners = () => load<typeof import('./listeners.ts')>('./listeners.ts');
defineLazy(EventEmitter, {
  addAbortListener: () => listeners().addAbortListener,
  EventEmitterAsyncResource: () =>
    load<typeof import('./async-resource.ts')>('./async-resource.ts').EventEmitterAsyncResource,
  once: () => awaiting().once,
  on: () => awaiting().on,
  getEventListeners: () => listeners().getEventListeners,
  getMaxListeners: () => listeners().getMaxListeners,
  listenerCount: () => listeners().listenerCount,
  setMaxListeners: () => listeners().setMaxListeners,
});
