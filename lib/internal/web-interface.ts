// Gives a class the outward shape of a web platform interface.
import { inspect, inspectCustom } from './inspect.ts';

type Class = { name: string; prototype: object };
type InspectOptions = { depth: number | null };

/**
 * Makes the members enumerable and names the class in `Object.prototype.toString`.
 * `shown` lists the properties that `util.inspect` prints.
 */
export function defineInterface(Class: Class, shown?: readonly string[]): void {
  const { prototype } = Class;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  if (shown) showProperties(Class, shown);
}

export function showProperties({ prototype }: Class, shown: readonly string[]): void {
  Object.defineProperty(prototype, inspectCustom, {
    configurable: true,
    writable: true,
    value(this: Record<string, unknown>, depth: number, options: InspectOptions) {
      const { name } = this.constructor;
      if (depth < 0) return `[${name}]`;
      const values = Object.fromEntries(shown.map((key) => [key, this[key]]));
      const deeper = options?.depth == null ? null : options.depth - 1;
      return `${name} ${inspect(values, { ...options, depth: deeper })}`;
    },
  });
}

export function defineConstants(Class: Class, constants: Record<string, number>): void {
  for (const [name, value] of Object.entries(constants)) {
    Object.defineProperty(Class, name, { value, enumerable: true });
    Object.defineProperty(Class.prototype, name, { value, enumerable: true });
  }
}
