// Hashes, ciphers and signatures are streams, but few programs use them so. These base classes
// load `node:stream` when something first looks past a subclass's own members, and give an
// object its stream state when that is first needed.
import { loadPublic } from '../../boot.ts';

type Base = new (options?: object) => { push(chunk: unknown): boolean };

const settle = (stream: object, name: string, value: unknown) =>
  Object.defineProperty(stream, name, {
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  });

function lazyBase(name: 'Transform' | 'Writable', states: string[]): Base {
  const realClass = () => Reflect.get(loadPublic('stream') as object, name) as Callback;

  class LazyStream {
    readonly #options: object | undefined;

    constructor(options?: object) {
      this.#options = options;
    }

    static {
      for (const state of states) {
        Object.defineProperty(LazyStream.prototype, state, {
          get() {
            if (!(#options in this)) return undefined;
            for (const each of states) settle(this, each, undefined);
            realClass().call(this, { ...this.#options, decodeStrings: false });
            return Reflect.get(this, state);
          },
          set(value) {
            settle(this, state, value);
          },
          configurable: true,
        });
      }
    }
  }

  const connect = (): object => {
    const { prototype } = realClass();
    Object.setPrototypeOf(LazyStream.prototype, prototype);
    return prototype;
  };
  const placeholder = new Proxy(
    {},
    {
      get: (_, key, receiver) => Reflect.get(connect(), key, receiver),
      has: (_, key) => Reflect.has(connect(), key),
      getPrototypeOf: connect,
    },
  );
  Object.setPrototypeOf(LazyStream.prototype, placeholder);
  return LazyStream as unknown as Base;
}

export const LazyTransform = lazyBase('Transform', ['_readableState', '_writableState']);
export const LazyWritable = lazyBase('Writable', ['_writableState']);

/** Calls back with what `action` throws, as a stream's methods must. */
export function reporting(action: () => void, callback: Callback): void {
  try {
    action();
  } catch (error) {
    callback(error);
    return;
  }
  callback();
}
