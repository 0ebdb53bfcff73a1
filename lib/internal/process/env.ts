// `process.env`: a live view of the environment, whose values are always strings.
import { codedError } from '../errors.ts';
import { inspectCustom } from '../inspect.ts';
import { nativeProcess } from './native.ts';

const { getEnv, setEnv, envNames } = nativeProcess;

const read = (name: string | symbol) => (typeof name === 'string' ? getEnv(name) : undefined);

function write(name: string | symbol, value: unknown): boolean {
  setEnv(`${name as string}`, `${value}`);
  return true;
}

// `util.inspect` looks past a proxy at its target, which is empty.
const target = Object.defineProperty({}, inspectCustom, {
  value: () => ({ ...env }),
  configurable: true,
});

export const env: Record<string, string | undefined> = new Proxy(target, {
  get: (base, name) => read(name) ?? Reflect.get(base, name),
  set: (_, name, value) => write(name, value),
  has: (_, name) => read(name) !== undefined || name in Object.prototype,
  ownKeys: () => [...new Set(envNames())],
  deleteProperty(_, name) {
    if (typeof name === 'string') setEnv(name);
    return true;
  },
  getOwnPropertyDescriptor(_, name) {
    const value = read(name);
    if (value === undefined) return undefined;
    return { value, writable: true, enumerable: true, configurable: true };
  },
  defineProperty(_, name, { value, writable, enumerable, configurable }) {
    if (writable && enumerable && configurable) return write(name, value);
    const message =
      "'process.env' only accepts a configurable, writable, and enumerable data descriptor";
    throw codedError(TypeError, 'ERR_INVALID_OBJECT_DEFINE_PROPERTY', message);
  },
});
