/** Without a prototype, since a program may give `Object.prototype` a `get` or a `value`. */
const descriptor = (fields: PropertyDescriptor) =>
  ({ __proto__: null, configurable: true, ...fields }) as PropertyDescriptor;

/** Gives `target` properties that are computed on first use and are ordinary from then on. */
export function defineLazy(
  target: object,
  getters: Record<string, () => unknown>,
  enumerable = true,
): void {
  for (const [name, compute] of Object.entries(getters)) {
    const settle = (value: unknown) =>
      Reflect.defineProperty(target, name, descriptor({ value, writable: true, enumerable }));
    const get = () => {
      const value = compute();
      settle(value);
      return value;
    };
    Object.defineProperty(target, name, descriptor({ get, set: settle, enumerable }));
  }
}

/** Makes the named exports of a module global, without loading it yet. */
export function defineFrom(module: () => object, names: string[], enumerable = false): void {
  for (const name of names) {
    defineLazy(globalThis, { [name]: () => Reflect.get(module(), name) }, enumerable);
  }
}
