// A page's `performance` and `PerformanceObserver`, on the timeline that the Node host has too.
import { PerformanceObserver as BaseObserver } from '../../internal/perf/observer.ts';
import { performance as base } from '../../internal/perf/performance.ts';
import { type FetchReport, resourceBuffer } from '../../internal/perf/resource-timing.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { PERMIT, requireFunction, requirePermit } from '../checks.ts';
import { EventTarget } from '../dom/events.ts';
import { queueImmediates } from '../loop/builtins.ts';
import { callBack } from '../loop/calls.ts';
import { isServed, type WholeReply } from '../net/origin.ts';
import { pageTime } from '../time.ts';

const SUPPORTED = Object.freeze([
  'long-animation-frame',
  'longtask',
  'mark',
  'measure',
  'resource',
]);
const BORROWED = `now mark measure clearMarks clearMeasures clearResourceTimings getEntries
  getEntriesByName getEntriesByType setResourceTimingBufferSize`.split(/\s+/);

/** The timeline notifies observers from an immediate, which must take its place as a task now. */
function notifying<Result>(result: Result): Result {
  queueImmediates();
  return result;
}

function baseOf(receiver: unknown): typeof base {
  if (receiver !== performance) throw new TypeError('Illegal invocation');
  return base;
}

export class Performance extends EventTarget {
  constructor(permit: unknown = undefined) {
    requirePermit(permit);
    super();
  }

  get timeOrigin(): number {
    return baseOf(this).timeOrigin;
  }

  toJSON(): object {
    return { timeOrigin: baseOf(this).timeOrigin };
  }
}
for (const name of BORROWED) {
  const method: Callback = Reflect.get(base, name);
  const borrowed = {
    [name](...args: unknown[]) {
      const result = notifying(method.apply(baseOf(this), args));
      // Long tasks are kept only for observers.
      return Array.isArray(result)
        ? result.filter((each) => each.entryType !== 'longtask')
        : result;
    },
  };
  Object.defineProperty(borrowed[name], 'length', { value: method.length });
  Object.assign(Performance.prototype, borrowed);
}

export class PerformanceObserver extends BaseObserver {
  /** It hears how many entries were dropped once after each `observe`. */
  #watch: { isFresh: boolean; resources: boolean };

  constructor(callback: unknown) {
    requireFunction(callback, 'PerformanceObserver');
    const watch = { isFresh: false, resources: false };
    super((list, observer) => {
      const droppedEntriesCount = watch.resources ? resourceBuffer.dropped : 0;
      const options = watch.isFresh ? { droppedEntriesCount } : {};
      watch.isFresh = false;
      callBack('PerformanceObserverCallback', callback, observer, [list, observer, options]);
    });
    this.#watch = watch;
  }

  static override get supportedEntryTypes(): readonly string[] {
    return SUPPORTED;
  }

  override observe(options: Parameters<BaseObserver['observe']>[0] = {}): void {
    notifying(super.observe(options));
    const { type, entryTypes } = options;
    this.#watch.isFresh = true;
    this.#watch.resources =
      entryTypes?.includes('resource') ?? (type === 'resource' || this.#watch.resources);
  }
}
defineInterface(Performance);
defineInterface(PerformanceObserver);
// `fetch` reports through the global `performance`. The origin's replies are noted as they arrive.
Object.defineProperty(Performance.prototype, 'markResourceTiming', {
  value: (...report: FetchReport) => isServed(report[1]) || base.markResourceTiming(...report),
});

export function noteResource({ url, status, body }: WholeReply, initiator: string, began: number) {
  const sizes = { encodedBodySize: body.length, decodedBodySize: body.length };
  const times = { startTime: began, postRedirectStartTime: began, endTime: pageTime() };
  notifying(
    base.markResourceTiming({ ...times, ...sizes }, url, initiator, null, '', null, status),
  );
}

export const performance = new Performance(PERMIT);
