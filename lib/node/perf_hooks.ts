import { defineLazy } from '../internal/lazy.ts';
import { PerformanceEntry, PerformanceMark, PerformanceMeasure } from '../internal/perf/entries.ts';
import { Performance, performance } from '../internal/perf/performance.ts';

const observers = () =>
  load<typeof import('../internal/perf/observer.ts')>('../internal/perf/observer.ts');
const histograms = () =>
  load<typeof import('../internal/perf/histogram.ts')>('../internal/perf/histogram.ts');
const resources = () =>
  load<typeof import('../internal/perf/resource-timing.ts')>('../internal/perf/resource-timing.ts');

/** The values of V8's `GCType` and `GCCallbackFlags`. */
const constants = Object.freeze({
  NODE_PERFORMANCE_GC_MINOR: 1,
  NODE_PERFORMANCE_GC_MINOR_MARK_SWEEP: 2,
  NODE_PERFORMANCE_GC_MAJOR: 4,
  NODE_PERFORMANCE_GC_INCREMENTAL: 8,
  NODE_PERFORMANCE_GC_WEAKCB: 16,
  NODE_PERFORMANCE_GC_FLAGS_NO: 0,
  NODE_PERFORMANCE_GC_FLAGS_CONSTRUCT_RETAINED: 2,
  NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
  NODE_PERFORMANCE_GC_FLAGS_SYNCHRONOUS_PHANTOM_PROCESSING: 8,
  NODE_PERFORMANCE_GC_FLAGS_ALL_AVAILABLE_GARBAGE: 16,
  NODE_PERFORMANCE_GC_FLAGS_ALL_EXTERNAL_MEMORY: 32,
  NODE_PERFORMANCE_GC_FLAGS_SCHEDULE_IDLE: 64,
});

const perfHooks = {
  Performance,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  performance,
  constants,
};

defineLazy(perfHooks, {
  PerformanceObserver: () => observers().PerformanceObserver,
  PerformanceObserverEntryList: () => observers().PerformanceObserverEntryList,
  PerformanceResourceTiming: () => resources().PerformanceResourceTiming,
  createHistogram: () => histograms().createHistogram,
  monitorEventLoopDelay: () => histograms().monitorEventLoopDelay,
  eventLoopUtilization: () => performance.eventLoopUtilization,
  timerify: () => performance.timerify,
});

export default perfHooks;
