/** Gives a class the shape of a Web IDL interface: enumerable members and a tag. */
export function exposeInterface({ name, prototype }: { name: string; prototype: object }): void {
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
}
