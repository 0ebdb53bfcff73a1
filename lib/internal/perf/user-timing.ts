// `performance.mark` and `performance.measure`.
import { clock } from '../clock.ts';
import { codedError, invalidArgValue } from '../errors.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateString } from '../validate.ts';
import {
  copyDetail,
  MILESTONES,
  PERMIT,
  type PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  validateTimestamp,
} from './entries.ts';
import { forget, kept, publish } from './timeline.ts';

type MeasureOptions = { start?: unknown; end?: unknown; duration?: unknown; detail?: unknown };

/** More entries of one type than this are probably a leak. */
const SUSPICIOUSLY_MANY = 1_000_000;

/** When each name was last marked. */
const markTimes = new Map<string, number>();

function keep<Entry extends PerformanceEntry>(entry: Entry): Entry {
  const type = entry.entryType;
  publish(entry);
  if (kept[type].push(entry) === SUSPICIOUSLY_MANY + 1) {
    const method = type === 'mark' ? 'clearMarks' : 'clearMeasures';
    const message = `Over ${SUSPICIOUSLY_MANY} ${type} entries are kept. Call performance.${method}().`;
    emitWarning(message, 'MaxPerformanceEntryBufferExceededWarning');
  }
  return entry;
}

export function mark(name: unknown, options: object | undefined): PerformanceMark {
  const entry = new PerformanceMark(name, options);
  markTimes.set(entry.name, entry.startTime);
  return keep(entry);
}

export function clearMarks(name: string | undefined): void {
  if (name === undefined) markTimes.clear();
  else if (MILESTONES.has(name)) throw invalidArgValue('name', name);
  else markTimes.delete(name);
  forget('mark', name);
}

function timeOf(moment: unknown): number {
  if (typeof moment === 'number') {
    validateTimestamp(moment, 'time');
    return moment;
  }
  const name = `${moment}`;
  const time = MILESTONES.has(name)
    ? Reflect.get(load<typeof import('./node-timing.ts')>('./node-timing.ts').nodeTiming, name)
    : markTimes.get(name);
  if (time !== undefined) return time;
  const { DOMException } = load<typeof import('../dom-exception.ts')>('../dom-exception.ts');
  throw new DOMException(`The "${name}" performance mark has not been set`, 'SyntaxError');
}

const conflict = (message: string) =>
  codedError(TypeError, 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message);

export function measure(name: unknown, first: unknown, endMark: unknown): PerformanceMeasure {
  validateString(name, 'name');
  const hasOptions = typeof first === 'object' && first !== null;
  const options: MeasureOptions = hasOptions ? first : { start: first ?? undefined };
  const { start, end = endMark, duration, detail } = options;
  if (hasOptions && endMark !== undefined && (start ?? options.end) !== undefined) {
    throw conflict('endMark must not be specified');
  }
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw conflict('Must not have options.start, options.end, and options.duration specified');
  }
  let from = start === undefined ? 0 : timeOf(start);
  let to: number;
  if (end !== undefined) {
    to = timeOf(end);
    if (duration !== undefined) from = to - timeOf(duration);
  } else {
    to = start !== undefined && duration !== undefined ? from + timeOf(duration) : clock.now();
  }
  // A given duration stays exact, where the difference of two times might be rounded.
  const exact =
    duration !== undefined && (start ?? end) !== undefined ? timeOf(duration) : to - from;
  return keep(new PerformanceMeasure(PERMIT, name, from, exact, copyDetail(detail)));
}
