// Histograms, and `monitorEventLoopDelay`.
import { illegalConstructor, invalidArgType, outOfRange } from '../errors.ts';
import { inspectCustom } from '../inspect.ts';
import { clearInterval, setInterval, TIMEOUT_MAX, type Timeout } from '../loop/timers.ts';
import { validateInteger, validateNumber, validateObject } from '../validate.ts';
import { PERMIT, showAsJson } from './entries.ts';

/** Opaque. src/node/perf/histogram.cpp says why it has this type. */
type Counts = SharedArrayBuffer;
type Figure = 'count' | 'min' | 'max' | 'exceeds' | 'mean' | 'stddev' | 'percentile';

const native = binding<{
  create(lowest: number | bigint, highest: number | bigint, figures: number): Counts;
  record(counts: Counts, value: number | bigint): void;
  recordDelta(counts: Counts, afresh: boolean): void;
  add(counts: Counts, other: Counts): void;
  reset(counts: Counts): void;
  read(counts: Counts, figure: Figure, percentile: number): bigint | number;
  percentiles(counts: Counts): [number, bigint][];
}>('histogram');

const LARGEST = 2n ** 63n - 1n;

function validateAmount(
  value: unknown,
  name: string,
  least = 1n,
): asserts value is number | bigint {
  if (typeof value !== 'bigint') validateInteger(value, name, Number(least));
  else if (value < least || value > LARGEST)
    throw outOfRange(name, `>= ${least} && <= ${LARGEST}`, value);
}

let countsOf: (histogram: Histogram) => Counts;

class Histogram {
  #counts: Counts;

  static {
    countsOf = (histogram) => histogram.#counts;
    const define = (name: string, get: (this: Histogram) => unknown) =>
      Object.defineProperty(Histogram.prototype, name, { get, configurable: true });
    for (const figure of ['count', 'min', 'max', 'exceeds', 'mean', 'stddev'] as const) {
      define(figure, function () {
        return Number(native.read(this.#counts, figure, 0));
      });
      if (figure === 'mean' || figure === 'stddev') continue;
      define(`${figure}BigInt`, function () {
        return native.read(this.#counts, figure, 0);
      });
    }
  }

  constructor(permit?: symbol, counts?: Counts) {
    if (permit !== PERMIT) throw illegalConstructor();
    this.#counts = counts!;
  }

  percentileBigInt(percentile: unknown): bigint {
    validateNumber(percentile, 'percentile');
    if (!(percentile > 0 && percentile <= 100)) {
      throw outOfRange('percentile', '> 0 && <= 100', percentile);
    }
    return native.read(this.#counts, 'percentile', percentile) as bigint;
  }

  percentile(percentile: unknown): number {
    return Number(this.percentileBigInt(percentile));
  }

  get percentilesBigInt(): Map<number, bigint> {
    return new Map(native.percentiles(this.#counts));
  }

  get percentiles(): Map<number, number> {
    return new Map(native.percentiles(this.#counts).map(([key, value]) => [key, Number(value)]));
  }

  reset(): void {
    native.reset(this.#counts);
  }

  toJSON(): object {
    const { count, min, max, mean, exceeds, stddev } = this as unknown as Record<Figure, number>;
    const percentiles = Object.fromEntries(this.percentiles);
    return { count, min, max, mean, exceeds, stddev, percentiles };
  }

  [inspectCustom](depth: number, options: object): string {
    const shown = { ...this.toJSON(), percentiles: this.percentiles };
    return showAsJson(depth < 0 ? this.constructor.name : 'Histogram', shown, depth, options);
  }
}

export class RecordableHistogram extends Histogram {
  record(value: unknown): void {
    validateAmount(value, 'val');
    native.record(countsOf(this), value);
  }

  recordDelta(): void {
    native.recordDelta(countsOf(this), false);
  }

  add(other: unknown): void {
    if (!(other instanceof RecordableHistogram)) {
      throw invalidArgType('other', 'RecordableHistogram', other);
    }
    native.add(countsOf(this), countsOf(other));
  }
}

/** Records the nanoseconds between two firings of a timer that does not hold the loop. */
class ELDHistogram extends Histogram {
  #resolution: number;
  #timer: Timeout | undefined;

  constructor(permit?: symbol, counts?: Counts, resolution = 0) {
    super(permit, counts);
    this.#resolution = resolution;
  }

  enable(): boolean {
    if (this.#timer) return false;
    native.recordDelta(countsOf(this), true);
    this.#timer = setInterval(native.recordDelta, this.#resolution, countsOf(this), false).unref();
    return true;
  }

  disable(): boolean {
    const timer = this.#timer;
    this.#timer = undefined;
    clearInterval(timer);
    return timer !== undefined;
  }

  [Symbol.dispose](): void {
    this.disable();
  }
}

export function createHistogram(options: unknown = {}): RecordableHistogram {
  validateObject(options, 'options');
  const {
    lowest = 1,
    highest = Number.MAX_SAFE_INTEGER,
    figures = 3,
  } = options as Record<string, unknown>;
  validateAmount(lowest, 'options.lowest');
  validateAmount(highest, 'options.highest', 2n * BigInt(lowest));
  validateInteger(figures, 'options.figures', 1, 5);
  return new RecordableHistogram(PERMIT, native.create(lowest, highest, figures));
}

export function monitorEventLoopDelay(options: unknown = {}): Histogram {
  validateObject(options, 'options');
  const { resolution = 10 } = options as { resolution?: unknown };
  validateInteger(resolution, 'options.resolution', 1);

  return new ELDHistogram(
    PERMIT,
    native.create(1000, LARGEST, 3),
    Math.min(resolution, TIMEOUT_MAX),
  );
}

/** A clone shares its counts with the original. */
export const histogramKind = {
  is: (object: object) => object instanceof Histogram,
  pack: (histogram: Histogram): [Counts, boolean] => [
    countsOf(histogram),
    histogram instanceof RecordableHistogram,
  ],
  unpack: ([counts, isRecordable]: [Counts, boolean]): Histogram =>
    new (isRecordable ? RecordableHistogram : Histogram)(PERMIT, counts),
};
