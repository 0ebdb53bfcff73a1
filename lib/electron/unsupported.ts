// Stand-ins for the parts of Electron that need a display or a desktop.
import { unsupported } from '../internal/errors.ts';
import { writeFully } from '../internal/output.ts';
import { unsupportedFunction } from '../internal/unsupported.ts';

const wordsOf = (names: string) => names.trim().split(/\s+/);
const feature = (name: string) => `Electron's ${name}`;

/** What loaders, `await` and `console.log` read of any value. */
const PROBED = new Set(['then', 'toJSON', '__esModule', 'default', 'href']);

/** A program may import, extend or patch it. Only a call, or reading a member, fails. */
function missingModule(name: string): object {
  return new Proxy(unsupportedFunction(feature(name)), {
    get(target, key) {
      if (typeof key === 'symbol' || key in target || PROBED.has(key)) {
        return Reflect.get(target, key);
      }
      throw unsupported(feature(`${name}.${key}`));
    },
  });
}

export function missingModules(names: string): Record<string, object> {
  return Object.fromEntries(wordsOf(names).map((name) => [name, missingModule(name)]));
}

const warned = new Set<string>();

function warnOfIgnored(name: string): void {
  if (warned.has(name)) return;
  warned.add(name);
  writeFully(2, `bucle does not support ${feature(name)}, and ignores the call\n`);
}

export interface Missing {
  /** Methods that throw. */
  refused?: string;
  /** Methods that only change how things look. They warn, and the program goes on. */
  ignored?: string;
  /** Properties that throw when they are read. */
  properties?: string;
}

export function defineMissing(target: object, owner: string, missing: Missing): void {
  const define = (names: string | undefined, describe: (name: string) => PropertyDescriptor) => {
    for (const name of names ? wordsOf(names) : []) {
      Object.defineProperty(target, name, { configurable: true, ...describe(`${owner}.${name}`) });
    }
  };
  define(missing.refused, (name) => ({
    value: unsupportedFunction(feature(name)),
    writable: true,
  }));
  define(missing.ignored, (name) => ({ value: () => warnOfIgnored(name), writable: true }));
  define(missing.properties, (name) => ({
    get: unsupportedFunction(feature(name)),
    set: () => warnOfIgnored(name),
  }));
}
