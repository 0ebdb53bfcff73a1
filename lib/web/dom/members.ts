// Puts the host's members on jsdom's objects.

/** Copies methods and accessors as they are, in place of any that `target` has. */
export function defineMembers<Self>(target: object, members: object & ThisType<Self>): void {
  Object.defineProperties(target, Object.getOwnPropertyDescriptors(members));
}

/** Interfaces are globals that are not enumerable. */
export function defineInterfaces(classes: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(classes)) {
    const descriptor = { value, writable: true, configurable: true, enumerable: false };
    Object.defineProperty(globalThis, name, descriptor);
  }
}

export const prototypeOf = (name: string): object => Reflect.get(globalThis, name).prototype;
