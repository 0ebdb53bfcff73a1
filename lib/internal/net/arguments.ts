// The forms that `connect` and `listen` share: (options), (path) and (port, host), then a callback.
import { invalidArgType } from '../errors.ts';

type Normalized<Options> = [options: Options, callback: Callback | null];

const normalized = new WeakSet<object>();

/** A string that is not a numeral. */
export function isPath(value: unknown): value is string {
  return typeof value === 'string' && !(Number(value) >= 0);
}

export function normalizeArgs<Options>(args: unknown[]): Normalized<Options> {
  const [first, second] = args;
  // Packages that wrap `Socket.prototype.connect` expect `net.connect` to pass it this array.
  if (Array.isArray(first) && normalized.has(first)) return first as Normalized<Options>;
  let options: unknown = {};
  if (typeof first === 'object' && first !== null) options = first;
  else if (isPath(first)) options = { path: first };
  else if (typeof second === 'string') options = { port: first, host: second };
  else if (args.length > 0) options = { port: first };
  const last = args.at(-1);
  const result = [options, typeof last === 'function' ? last : null] as Normalized<Options>;
  normalized.add(result);
  return result;
}

/** The `([options], [listener])` of each kind of server. */
export function serverArguments<Options extends object>(
  first: Options | Callback | null | undefined,
  second: Callback | undefined,
): [options: Partial<Options>, listener: Callback | undefined] {
  if (typeof first === 'function') return [{}, first as Callback];
  const options = first ?? {};
  if (typeof options !== 'object') throw invalidArgType('options', 'Object', options);
  return [options, second];
}
