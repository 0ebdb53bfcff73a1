// Objects that their owners keep from being cloned or transferred.
import { cloning } from './kinds.ts';

const native = binding<{ markUncloneable(object: object): void }>('clone');
const untransferable = new WeakSet<object>();

const isObject = (value: unknown): value is object => Object(value) === value;

export function markAsUncloneable(value: unknown): void {
  if (isObject(value)) native.markUncloneable(value);
}

export function markAsUntransferable(value: unknown): void {
  if (isObject(value)) untransferable.add(value);
}

export function isMarkedAsUntransferable(value: unknown): boolean {
  return isObject(value) && (untransferable.has(value) || cloning.isFixed(value));
}
