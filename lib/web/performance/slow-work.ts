// The entries for long tasks and long animation frames.
// https://w3c.github.io/longtasks/ and https://w3c.github.io/long-animation-frames/
import { PERMIT, PerformanceEntry } from '../../internal/perf/entries.ts';
import { kept, publish } from '../../internal/perf/timeline.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { queueImmediates } from '../loop/builtins.ts';
import { urlOfName } from '../net/origin.ts';
import { type ScriptRecord, slowWork } from './frame-record.ts';

const { fileOf } = binding<{ fileOf(callback: Callback): string | undefined }>('page');
/** How many of each type wait for an observer that asks for buffered entries. */
const BUFFER_SIZE = 200;

class TimedEntry extends PerformanceEntry {
  constructor(permit: symbol, name: string, type: string, members: Record<string, unknown>) {
    const { startTime, duration, ...rest } = members;
    super(permit, name, type, startTime as number, Math.round(duration as number));
    Object.assign(this, rest);
  }

  override toJSON(): object {
    return { ...super.toJSON(), ...this };
  }
}

export class PerformanceLongTaskTiming extends TimedEntry {}
export class PerformanceLongAnimationFrameTiming extends TimedEntry {}
export class PerformanceScriptTiming extends TimedEntry {}
[PerformanceLongTaskTiming, PerformanceLongAnimationFrameTiming, PerformanceScriptTiming].forEach(
  (Class) => void defineInterface(Class),
);

function report(entry: PerformanceEntry): void {
  kept[entry.entryType] ??= [];
  if (kept[entry.entryType].length < BUFFER_SIZE) kept[entry.entryType].push(entry);
  publish(entry);
  queueImmediates();
}

function scriptEntry({ callback, ...record }: ScriptRecord): PerformanceScriptTiming {
  const isWhole = record.invokerType.endsWith('-script');
  return new PerformanceScriptTiming(PERMIT, 'script', 'script', {
    ...record,
    executionStart: record.startTime,
    sourceURL: isWhole ? record.invoker : urlOfName(fileOf(callback) ?? ''),
    sourceFunctionName: isWhole ? '' : callback.name,
    forcedStyleAndLayoutDuration: 0,
    pauseDuration: 0,
    windowAttribution: 'self',
  });
}

slowWork.onLongTask = (startTime, duration) => {
  const attribution = [{ name: 'unknown', entryType: 'taskattribution', containerType: 'window' }];
  const members = { startTime, duration, attribution };
  report(new PerformanceLongTaskTiming(PERMIT, 'self', 'longtask', members));
};

slowWork.onLongFrame = (frame) => {
  const type = 'long-animation-frame';
  const members = { ...frame, scripts: frame.scripts.map(scriptEntry) };
  report(new PerformanceLongAnimationFrameTiming(PERMIT, type, type, members));
};
