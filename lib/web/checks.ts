// Checks on the arguments of web APIs.

export function requireFunction(value: unknown, api: string): asserts value is Callback {
  if (typeof value !== 'function') throw new TypeError(`${api} needs a function.`);
}

export function requireArguments(given: number, needed: number, api: string): void {
  if (given >= needed) return;
  throw new TypeError(`${api} needs ${needed} argument${needed > 1 ? 's' : ''}, and got ${given}.`);
}

/** The host passes this to the constructors that a page may not call. */
export const PERMIT = Symbol('permit');

export function requirePermit(value: unknown): void {
  if (value !== PERMIT) throw new TypeError('Illegal constructor');
}
