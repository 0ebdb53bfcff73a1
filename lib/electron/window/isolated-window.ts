// The global object of an isolated preload script. It has a context of its own, and the members
// that the page's window had before any script ran. The DOM's objects are the page's own.
import { isProxy } from '../../internal/util/types.ts';
import { EventTarget } from '../../web/dom/events.ts';
import { uncaught } from '../../web/errors.ts';
import { World } from './worlds.ts';

const { createContext } = binding<{
  createContext(sandbox: undefined, queue: undefined, canEval: true, canWasm: true): object;
}>('vmContexts');

const page = globalThis;
const { addEventListener, removeEventListener } = EventTarget.prototype;

/** The window's members, with those that it inherits from the DOM. */
function windowMembers(): Map<string, PropertyDescriptor> {
  const members = new Map<string, PropertyDescriptor>();
  for (const holder of [EventTarget.prototype, page]) {
    for (const name of Object.getOwnPropertyNames(holder)) {
      const isJsdoms = /^_[a-z]/.test(name);
      if (!isJsdoms) members.set(name, Object.getOwnPropertyDescriptor(holder, name)!);
    }
  }
  return members;
}

function mirrorWindow(global: object, swap: (value: unknown) => unknown): void {
  for (const [name, { value, get, set, enumerable }] of windowMembers()) {
    if (name in global && name !== 'console') continue;
    const common = { enumerable, configurable: true };
    const own = (given: unknown) => ({ ...common, value: given, writable: true });
    if (get) {
      // Only a handler is the page's business too. The script may take over any other name.
      const assign = /^on[a-z]+$/.test(name)
        ? (given: unknown) => set?.call(page, given)
        : (given: unknown) => Reflect.defineProperty(global, name, own(given));
      Object.defineProperty(global, name, {
        ...common,
        get: () => swap(get.call(page)),
        set: assign,
      });
    } else {
      const isMethod = typeof value === 'function' && /^[a-z]/.test(name);
      const copy = name === 'console' ? Object.create(Object.assign({}, value)) : swap(value);
      Object.defineProperty(global, name, own(isMethod ? value.bind(page) : copy));
    }
  }
}

/** Scripts check `event.source === window`, so their listeners must see their own window. */
function mirrorListeners(global: object, swap: (value: unknown) => unknown): void {
  const asSeenHere: ProxyHandler<object> = {
    get(event, key) {
      const value = Reflect.get(event, key);
      return typeof value === 'function' && key !== 'constructor' ? value.bind(event) : swap(value);
    },
    set: (event, key, value) => Reflect.set(event, key, value),
  };
  const wrappers = new WeakMap<Callback, Callback>();
  const wrap = (listener: Callback) =>
    typeof listener === 'function'
      ? wrappers.getOrInsert(listener, (event) =>
          listener.call(global, new Proxy(event, asSeenHere)),
        )
      : listener;
  Object.assign(global, {
    addEventListener: (type: string, listener: Callback, ...rest: unknown[]) =>
      addEventListener.call(page, type, wrap(listener), ...rest),
    removeEventListener: (type: string, listener: Callback, ...rest: unknown[]) =>
      removeEventListener.call(page, type, wrap(listener), ...rest),
  });
}

/** Runs none of the program's code, so it stops at a proxy. */
function descendsFrom(root: object, value: unknown): boolean {
  let link = value;
  while (link !== root && Object(link) === link && !isProxy(link)) {
    link = Object.getPrototypeOf(link);
  }
  return link === root;
}

export function createIsolatedWorld(): World {
  const global = createContext(undefined, undefined, true, true);
  const world = new World(global);
  const swap = (value: unknown) => (value === page ? global : value);
  mirrorWindow(global, swap);
  mirrorListeners(global, swap);
  uncaught.isIsolated = (value) => descendsFrom(world.Object.prototype, value);
  return world;
}
