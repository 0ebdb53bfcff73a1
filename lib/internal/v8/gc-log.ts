// Garbage collections as they happen, and `v8.GCProfiler`.
import { clock } from '../clock.ts';

/** The last two are the heap's statistics as JSON, in a log without a listener. */
type Collection = [type: number, flags: number, start: number, ms: number, ...heaps: string[]];
export type GcLog = Handle<'GcLog'>;

export const gcLog = binding<{
  /** `listener` is called, without holding the loop, when there is something to take. */
  start(listener?: () => void): GcLog;
  take(log: GcLog): Collection[];
  stop(log: GcLog): void;
}>('gcLog');

/** V8 gives each type one bit. */
const TYPE_NAMES = [
  'Scavenge',
  'MinorMarkSweep',
  'MarkSweepCompact',
  'IncrementalMarking',
  'ProcessWeakCallbacks',
];

const camelCased = (fields: object) =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
      value,
    ]),
  );

function describeHeap(json: string): object {
  const [whole, spaces] = JSON.parse(json) as [object, object[]];
  return { heapStatistics: camelCased(whole), heapSpaceStatistics: spaces.map(camelCased) };
}

const calendar = () => Math.round(clock.origin() + clock.peek());

export class GCProfiler {
  #log: GcLog | undefined;
  #startTime = 0;

  start(): void {
    if (this.#log) return;
    this.#startTime = calendar();
    this.#log = gcLog.start();
  }

  stop(): object | undefined {
    const log = this.#log;
    if (!log) return undefined;
    this.#log = undefined;
    gcLog.stop(log);
    const statistics = gcLog.take(log).map(([type, , , ms, before, after]) => ({
      gcType: TYPE_NAMES[Math.log2(type)],
      beforeGC: describeHeap(before),
      cost: ms * 1000,
      afterGC: describeHeap(after),
    }));
    return { version: 1, startTime: this.#startTime, statistics, endTime: calendar() };
  }

  [Symbol.dispose](): void {
    this.stop();
  }
}
