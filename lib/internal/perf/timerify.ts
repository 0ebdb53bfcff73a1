// `performance.timerify`.
import { clock } from '../clock.ts';
import { invalidArgType } from '../errors.ts';
import { validateFunction, validateObject } from '../validate.ts';
import { PerformanceNodeEntry } from './entries.ts';
import type { RecordableHistogram } from './histogram.ts';
import { isObserved, publish } from './timeline.ts';

export function timerify(
  fn: Callback,
  options: { histogram?: RecordableHistogram } = {},
): Callback {
  validateFunction(fn, 'fn');
  validateObject(options, 'options');
  const { histogram } = options;
  if (histogram !== undefined && typeof histogram?.record !== 'function') {
    throw invalidArgType('options.histogram', 'RecordableHistogram', histogram);
  }

  function record(startTime: number, args: unknown[]): void {
    const duration = clock.now() - startTime;
    histogram?.record(Math.max(Math.ceil(duration * 1e6), 1));
    if (!isObserved('function')) return;
    const entry = new PerformanceNodeEntry(fn.name, 'function', startTime, duration, args);
    publish(Object.assign(entry, args));
  }

  function timerified(this: unknown, ...args: unknown[]): unknown {
    const startTime = clock.now();
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === 'function') {
      return result.finally(() => record(startTime, args));
    }
    record(startTime, args);
    return result;
  }
  return Object.defineProperties(timerified, {
    length: { value: fn.length },
    name: { value: `timerified ${fn.name}` },
  });
}
