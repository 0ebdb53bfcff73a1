// `util.inspect` and `util.format` for modules in the snapshot, loaded only when first needed.
import type { Formatter, InspectOptions } from './util/formatter.ts';

let loaded: Formatter | undefined;

// The language's own globals as the snapshot found them. The formatter loads late, when a program
// may have replaced `Date` or `Promise`. It also takes these names for the list of built-in types.
const intrinsics = Object.create(globalThis, Object.getOwnPropertyDescriptors(globalThis));
intrinsics.globalThis = intrinsics;

export function formatter(): Formatter {
  loaded ??= load<typeof import('./util/formatter.ts')>('./util/formatter.ts').create(intrinsics);
  return loaded;
}

/** Undefined while nothing can have changed them. */
export const changedInspectDefaults = (): InspectOptions | undefined =>
  loaded?.inspectDefaultOptions;

export const inspectCustom = Symbol.for('nodejs.util.inspect.custom');
export const inspect = (value: unknown, options: object = {}): string =>
  formatter().inspect(value, options);
export const format = (...args: unknown[]): string => formatter().format(...args);
