// `contextBridge`. Values cross between the worlds as copies, and functions and promises as proxies,
// so that neither world ever holds an object of the other.
import { nativeScripts } from '../../internal/engine/scripts.ts';
import {
  isAnyArrayBuffer,
  isArrayBufferView,
  isBoxedPrimitive,
  isDate,
  isMap,
  isNativeError,
  isPromise,
  isRegExp,
  isSet,
} from '../../internal/util/types.ts';
import { validateFunction, validateString } from '../../internal/validate.ts';
import { interfaceOf } from '../../web/dom/jsdom.ts';
import { defineMissing } from '../unsupported.ts';
import { isIsolated, type World, worlds } from './worlds.ts';

// The page may replace any of these.
const { apply, defineProperty } = Reflect;
const { freeze, keys } = Object;
const { isArray } = Array;
const { then } = Promise.prototype;

const CLONED = [
  isDate,
  isRegExp,
  isMap,
  isSet,
  isAnyArrayBuffer,
  isArrayBufferView,
  isBoxedPrimitive,
];
const SHARED = [interfaceOf('Element').is, interfaceOf('Blob').is];

/** The function behind each proxy, which is what comes back when the proxy returns. */
const originals = new WeakMap<Callback, { original: Callback; home: World }>();

/** One trip of some values, in which an object that comes twice stays one object. */
class Crossing {
  #from: World;
  #to: World;
  #freezes: boolean;
  #copies = new Map<object, unknown>();

  constructor(from: World, to: World, freezes = false) {
    this.#from = from;
    this.#to = to;
    this.#freezes = freezes;
  }

  /** `holder` is the object that `value` is a member of. */
  carry(value: unknown, holder?: object): unknown {
    if (typeof value === 'symbol') return undefined;
    if (Object(value) !== value) return value;
    const object = value as object;
    if (!this.#copies.has(object)) this.#copies.set(object, this.#copy(object, holder));
    return this.#copies.get(object);
  }

  #copy(value: object, holder: object | undefined): unknown {
    if (typeof value === 'function') return this.#proxy(value as Callback, holder);
    if (isPromise(value)) return this.#follow(value);
    if (isNativeError(value)) return this.#copyError(value);
    if (value === this.#from.global) return this.#to.global;
    if (SHARED.some((is) => is(value))) return value;
    if (CLONED.some((is) => is(value))) return this.#to.clone(value);
    const copy = isArray(value) ? new this.#to.Array(value.length) : new this.#to.Object();
    this.#copies.set(value, copy);
    for (const key of keys(value)) {
      const member = Reflect.get(value, key);
      if (typeof member === 'symbol') continue;
      const flags = { writable: true, enumerable: true, configurable: true };
      defineProperty(copy, key, { ...flags, value: this.carry(member, value) });
    }
    return this.#freezes ? freeze(copy) : copy;
  }

  #copyError({ message, stack }: Error): Error {
    const copy = new this.#to.Error(`${message}`);
    // The line that threw says more than the line of the bridge.
    if (typeof stack === 'string') copy.stack = stack;
    return copy;
  }

  #proxy(original: Callback, holder: object | undefined): Callback {
    const [from, to] = [this.#from, this.#to];
    const returning = originals.get(original);
    if (returning?.home === to) return returning.original;
    const proxy = to.wrap((args) => callAcross(to, from, original, holder, args));
    originals.set(proxy, { original, home: from });
    return this.#freezes ? freeze(proxy) : proxy;
  }

  #follow(promise: object): Promise<unknown> {
    const [from, to] = [this.#from, this.#to];
    return new to.Promise((resolve, reject) => {
      const settle = (how: Callback) => (value: unknown) => {
        try {
          how(new Crossing(from, to).carry(value));
        } catch (error) {
          reject(new Crossing(from, to).carry(error));
        }
      };
      apply(then, promise, [settle(resolve), settle(reject)]);
    });
  }
}

function callAcross(caller: World, callee: World, target: Callback, self: unknown, args: unknown) {
  const carried = new Crossing(caller, callee).carry(args) as unknown[];
  try {
    return new Crossing(callee, caller).carry(apply(target, self, carried));
  } catch (error) {
    throw new Crossing(callee, caller).carry(error);
  }
}

function requireIsolation(): void {
  if (isIsolated()) return;
  throw new Error('contextBridge API can only be used when contextIsolation is enabled');
}

export const contextBridge = {
  exposeInMainWorld(key: string, api: unknown): void {
    requireIsolation();
    validateString(key, 'apiKey');
    if (key in worlds.page.global) {
      throw new Error(
        `Cannot bind an API on top of an existing property on the window object: ${key}`,
      );
    }
    const value = new Crossing(worlds.preload, worlds.page, true).carry(api);
    defineProperty(worlds.page.global, key, { value, enumerable: true });
  },

  executeInMainWorld({ func, args = [] }: { func: Callback; args?: unknown[] }): unknown {
    requireIsolation();
    validateFunction(func, 'func');
    const [make] = nativeScripts.compileFunction(`return (${func});`, ['executeInMainWorld'], []);
    return callAcross(worlds.preload, worlds.page, make() as Callback, undefined, args);
  },
};

defineMissing(contextBridge, 'contextBridge', { refused: 'exposeInIsolatedWorld' });
