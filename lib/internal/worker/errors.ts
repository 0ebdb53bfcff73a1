// An uncaught error on its way to the parent. Structured clone would drop its code and its name.
import { clone } from '../clone/clone.ts';
import { inspect } from '../inspect.ts';

const BASES = { TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError, Error };
/** Errors may refer to each other in any number. Those beyond this many are only cloned. */
const MOST_ERRORS = 32;

type Property = [name: string, value: PackedError, enumerable: boolean];
export type PackedError = { value: unknown } | { base: keyof typeof BASES; properties: Property[] };

/** Its own properties, and what its classes add to those of `base`. */
function propertiesOf(error: object, base: object, seen: Set<unknown>): Property[] {
  const found = new Map<string, Property>();
  for (let owner = error; owner !== null && owner !== base; owner = Object.getPrototypeOf(owner)) {
    for (const name of Object.getOwnPropertyNames(owner)) {
      try {
        const value = Reflect.get(error, name);
        if (found.has(name) || typeof value === 'function') continue;
        const enumerable =
          owner === error && Object.getOwnPropertyDescriptor(owner, name)!.enumerable!;
        found.set(name, [name, packError(value, seen), enumerable]);
      } catch {
        // A getter that throws has no value to pass on.
      }
    }
  }
  return [...found.values()];
}

export function packError(error: unknown, seen = new Set<unknown>()): PackedError {
  if (error instanceof Error && seen.size < MOST_ERRORS && !seen.has(error)) {
    seen.add(error);
    const [base, { prototype }] = Object.entries(BASES).find(([, Base]) => error instanceof Base)!;
    return { base: base as keyof typeof BASES, properties: propertiesOf(error, prototype, seen) };
  }
  try {
    return { value: clone(error) };
  } catch {
    return { value: inspect(error) };
  }
}

export function unpackError(packed: PackedError): unknown {
  if ('value' in packed) return packed.value;
  const error = new BASES[packed.base]();
  delete error.stack;
  for (const [name, inner, enumerable] of packed.properties) {
    const value = unpackError(inner);
    Object.defineProperty(error, name, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}
