/** Gives `target` properties that are computed on first use and are ordinary from then on. */
export function defineLazy(
  target: object,
  getters: Record<string, () => unknown>,
  enumerable = true,
): void {
  for (const [name, compute] of Object.entries(getters)) {
    const settle = (value: unknown) =>
      Reflect.defineProperty(target, name, {
        value,
        writable: true,
        configurable: true,
        enumerable,
      });
    Object.defineProperty(target, name, {
      get() {
        const value = compute();
        settle(value);
        return value;
      },
      set: settle,
      configurable: true,
      enumerable,
    });
  }
}

/** Makes the named exports of a module global, without loading it yet. */
export function defineFrom(module: () => object, names: string[], enumerable = false): void {
  for (const name of names) {
    defineLazy(globalThis, { [name]: () => Reflect.get(module(), name) }, enumerable);
  }
}
