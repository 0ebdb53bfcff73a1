// Node's `structuredClone`, and its reading of transfer lists.
import { missingArgs, wrongType } from '../errors.ts';
import { clone } from './clone.ts';

/** Undefined unless `value` is an object that can be iterated. */
function itemsOf(value: unknown): unknown[] | undefined {
  if (Object(value) !== value) return undefined;
  const iterate = (value as Iterable<unknown>)[Symbol.iterator];
  if (typeof iterate !== 'function') return undefined;
  if (Array.isArray(value)) return [...value];
  const iterator = iterate.call(value);
  return typeof iterator?.next === 'function' ? [...Iterator.from(iterator)] : undefined;
}

/** The second argument of `postMessage`: a list, or options that hold one. */
export function toTransferList(given: unknown): unknown[] | undefined {
  if (given === undefined || given === null) return undefined;
  if (Object(given) !== given)
    throw wrongType('Optional transferList argument must be an iterable');
  const direct = itemsOf(given);
  if (direct) return direct;
  const { transfer } = given as { transfer?: unknown };
  const items = transfer === undefined ? [] : itemsOf(transfer);
  if (!items) throw wrongType('Optional options.transfer argument must be an iterable');
  return items;
}

export function structuredClone<Value>(
  value: Value,
  options: { transfer?: unknown } | null | undefined = undefined,
): Value {
  if (arguments.length === 0) throw missingArgs('value');
  if (options === undefined || options === null) return clone(value);
  const failed = "Failed to execute 'structuredClone'";
  if (Object(options) !== options) {
    throw wrongType(`${failed}: Options cannot be converted to a dictionary`);
  }
  const { transfer } = options;
  const items = transfer === undefined ? [] : itemsOf(transfer);
  if (!items) throw wrongType(`${failed}: transfer in Options can not be converted to sequence.`);
  return clone(value, items);
}
