// The global `performance` of a Node thread. Most programs only read its clock, so the rest of it
// loads on first use.
import { clock } from '../clock.ts';
import { illegalConstructor, missingArgs } from '../errors.ts';
import { defineEventHandler, Event, EventTarget } from '../events/event-target.ts';
import { defineLazy } from '../lazy.ts';
import { defineInterface } from '../web-interface.ts';
import { defineEntryQueries, PERMIT } from './entries.ts';
import type { FetchReport } from './resource-timing.ts';

const timeline = () => load<typeof import('./timeline.ts')>('./timeline.ts');
const userTiming = () => load<typeof import('./user-timing.ts')>('./user-timing.ts');
const resourceTiming = () => load<typeof import('./resource-timing.ts')>('./resource-timing.ts');

const optionalName = (name: unknown) => (name === undefined ? undefined : `${name}`);
const announceFull = () => void performance.dispatchEvent(new Event('resourcetimingbufferfull'));

export class Performance extends EventTarget {
  declare nodeTiming: object;
  declare eventLoopUtilization: () => object;
  declare timerify: Callback;

  constructor(permit: unknown = undefined) {
    if (permit !== PERMIT) throw illegalConstructor();
    super();
  }

  now(): number {
    return clock.now();
  }

  get timeOrigin(): number {
    return clock.origin();
  }

  mark(name: unknown, options: object | undefined = undefined): object {
    if (arguments.length === 0) throw missingArgs('name');
    return userTiming().mark(name, options);
  }

  measure(name: unknown, start: unknown = undefined, end: unknown = undefined): object {
    if (arguments.length === 0) throw missingArgs('name');
    return userTiming().measure(name, start, end);
  }

  clearMarks(name: unknown = undefined): void {
    userTiming().clearMarks(optionalName(name));
  }

  clearMeasures(name: unknown = undefined): void {
    timeline().forget('measure', optionalName(name));
  }

  markResourceTiming(...report: FetchReport): object {
    return resourceTiming().markResourceTiming(report, announceFull);
  }

  clearResourceTimings(name: unknown = undefined): void {
    timeline().forget('resource', optionalName(name));
  }

  setResourceTimingBufferSize(limit: number): void {
    if (arguments.length === 0) throw missingArgs('maxSize');
    const whole = typeof limit === 'number' && limit > 0 ? limit >>> 0 : 0;
    resourceTiming().resourceBuffer.limit = whole;
  }

  toJSON(): object {
    const { nodeTiming, timeOrigin } = this;
    return { nodeTiming, timeOrigin, eventLoopUtilization: this.eventLoopUtilization() };
  }
}

defineEntryQueries(Performance.prototype, (_, type) => timeline().keptEntries(type));
defineEventHandler(Performance.prototype, 'resourcetimingbufferfull');
defineInterface(Performance, ['nodeTiming', 'timeOrigin']);
defineLazy(
  Performance.prototype,
  {
    nodeTiming: () => load<typeof import('./node-timing.ts')>('./node-timing.ts').nodeTiming,
    eventLoopUtilization: () =>
      load<typeof import('./utilization.ts')>('./utilization.ts').eventLoopUtilization,
    timerify: () => load<typeof import('./timerify.ts')>('./timerify.ts').timerify,
  },
  false,
);

export const performance = new Performance(PERMIT);
