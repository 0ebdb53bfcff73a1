// The entries that `performance` keeps, and the observers that hear of each new one.
import { setImmediate } from '../loop/immediates.ts';
import type { PerformanceEntry } from './entries.ts';

export interface Subscriber {
  types: Set<string>;
  entries: PerformanceEntry[];
  notify(): void;
}

/** Entries of other types go only to observers. */
export const kept: Record<string, PerformanceEntry[]> = { mark: [], measure: [], resource: [] };
export const subscribers = new Set<Subscriber>();
const due = new Set<Subscriber>();

export function keptEntries(type?: string): PerformanceEntry[] {
  if (type === undefined) return Object.values(kept).flat();
  return Object.hasOwn(kept, type) ? kept[type] : [];
}

export function forget(type: string, name?: string): void {
  kept[type] = name === undefined ? [] : kept[type].filter((entry) => entry.name !== name);
}

export function isObserved(type: string): boolean {
  for (const { types } of subscribers) if (types.has(type)) return true;
  return false;
}

function notifyDue(): void {
  const batch = [...due];
  due.clear();
  for (const subscriber of batch) if (subscriber.entries.length > 0) subscriber.notify();
}

export function enqueue(subscriber: Subscriber, entry: PerformanceEntry): void {
  subscriber.entries.push(entry);
  if (due.size === 0) setImmediate(notifyDue);
  due.add(subscriber);
}

export function publish(entry: PerformanceEntry): void {
  for (const each of subscribers) if (each.types.has(entry.entryType)) enqueue(each, entry);
}
