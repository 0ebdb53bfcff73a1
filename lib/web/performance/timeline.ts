// A page's `performance`, on the timeline that the Node host has too.
import { performance as base } from '../../internal/perf/performance.ts';
import { type FetchReport, markResourceTiming } from '../../internal/perf/resource-timing.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { PERMIT, requirePermit } from '../checks.ts';
import { defineHandlers, EventTarget, fire } from '../dom/events.ts';
import { queueImmediates } from '../loop/builtins.ts';
import { isServed, type WholeReply } from '../net/origin.ts';
import { pageTime } from '../time.ts';

const BORROWED = `now mark measure clearMarks clearMeasures clearResourceTimings getEntries
  getEntriesByName getEntriesByType setResourceTimingBufferSize`.split(/\s+/);

/** The timeline notifies observers from an immediate, which must take its place as a task now. */
export function notifying<Result>(result: Result): Result {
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
defineHandlers(Performance.prototype, ['resourcetimingbufferfull']);
defineInterface(Performance);

function noteReport(...report: FetchReport): void {
  notifying(markResourceTiming(report, () => fire(performance, 'resourcetimingbufferfull')));
}

// `fetch` reports through the global `performance`. The origin's replies are noted as they arrive.
Object.defineProperty(Performance.prototype, 'markResourceTiming', {
  value: (...report: FetchReport) => isServed(report[1]) || noteReport(...report),
});

export function noteResource({ url, status, body }: WholeReply, initiator: string, began: number) {
  const sizes = { encodedBodySize: body.length, decodedBodySize: body.length };
  const times = { startTime: began, postRedirectStartTime: began, endTime: pageTime() };
  noteReport({ ...times, ...sizes }, url, initiator, null, '', null, status);
}

export const performance = new Performance(PERMIT);
