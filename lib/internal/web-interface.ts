// Gives a class the outward shape of a web platform interface.
import { invalidThis } from './errors.ts';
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
  if (!shown) return;
  showProperties(Class, (self) => Object.fromEntries(shown.map((key) => [key, self[key]])));
}

export function showProperties(
  { prototype }: Class,
  describe: (self: Record<string, unknown>) => object,
): void {
  Object.defineProperty(prototype, inspectCustom, {
    configurable: true,
    writable: true,
    value(this: Record<string, unknown>, depth: number, options: InspectOptions) {
      if (this == null) throw invalidThis(prototype.constructor.name);
      const { name } = this.constructor;
      if (depth < 0) return `[${name}]`;
      const values = describe(this);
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
