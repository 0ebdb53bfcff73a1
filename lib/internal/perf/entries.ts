// The entries of the performance timeline.
import { clock } from '../clock.ts';
import { clone } from '../clone/clone.ts';
import {
  codedError,
  illegalConstructor,
  invalidArgValue,
  invalidThis,
  missingArgs,
} from '../errors.ts';
import { inspect, inspectCustom } from '../inspect.ts';
import { validateNumber, validateObject } from '../validate.ts';
import { defineInterface } from '../web-interface.ts';

export const PERMIT = Symbol('permit');

/** The moments of `performance.nodeTiming`, which a measure can name as it names a mark. */
export const MILESTONES: ReadonlySet<string> = new Set([
  ...['nodeStart', 'v8Start', 'environment'],
  ...['loopStart', 'loopExit', 'bootstrapComplete'],
]);

/** What `util.inspect` prints for an object that is best shown as its JSON. */
export function showAsJson(name: string, json: object, depth: number, options: object): string {
  return depth < 0 ? `[${name}]` : `${name} ${inspect(json, { ...options, depth })}`;
}

export class PerformanceEntry {
  #name: string;
  #entryType: string;
  #startTime: number;
  #duration: number;

  constructor(
    permit: symbol | undefined = undefined,
    name = '',
    entryType = '',
    startTime = 0,
    duration = 0,
  ) {
    if (permit !== PERMIT) throw illegalConstructor();
    this.#name = name;
    this.#entryType = entryType;
    this.#startTime = startTime;
    this.#duration = duration;
  }

  get name(): string {
    return this.#name;
  }

  get entryType(): string {
    return this.#entryType;
  }

  get startTime(): number {
    return this.#startTime;
  }

  get duration(): number {
    return this.#duration;
  }

  toJSON(): object {
    if (!(#name in Object(this))) throw invalidThis('PerformanceEntry');
    const { name, entryType, startTime, duration } = this;
    const detail = 'detail' in this && { detail: this.detail };
    return { name, entryType, startTime, duration, ...detail };
  }

  [inspectCustom](depth: number, options: object): string | this {
    return #name in this ? showAsJson(this.constructor.name, this.toJSON(), depth, options) : this;
  }
}

export function validateTimestamp(time: unknown, name: string): asserts time is number {
  validateNumber(time, name);
  if (time >= 0) return;
  throw codedError(
    TypeError,
    'ERR_PERFORMANCE_INVALID_TIMESTAMP',
    `${time} is not a valid timestamp`,
  );
}

export const copyDetail = (detail: unknown): unknown =>
  detail === undefined || detail === null ? null : clone(detail);

export class PerformanceMark extends PerformanceEntry {
  #detail: unknown;

  constructor(given: unknown, options: { startTime?: unknown; detail?: unknown } | null = null) {
    if (arguments.length === 0) throw missingArgs('name');
    const name = `${given}`;
    if (MILESTONES.has(name)) throw invalidArgValue('name', name);
    if (options !== null) validateObject(options, 'options');
    const startTime = options?.startTime ?? clock.now();
    validateTimestamp(startTime, 'startTime');
    super(PERMIT, name, 'mark', startTime);
    this.#detail = copyDetail(options?.detail);
  }

  get detail(): unknown {
    return this.#detail;
  }
}

export class PerformanceMeasure extends PerformanceEntry {
  #detail: unknown;

  constructor(
    permit: symbol | undefined = undefined,
    name = '',
    startTime = 0,
    duration = 0,
    detail: unknown = null,
  ) {
    super(permit, name, 'measure', startTime, duration);
    this.#detail = detail;
  }

  get detail(): unknown {
    return this.#detail;
  }
}

/** The kinds that only Node has, such as `gc` and `function`. */
export class PerformanceNodeEntry extends PerformanceEntry {
  #detail: unknown;

  constructor(name: string, type: string, startTime: number, duration: number, detail: unknown) {
    super(PERMIT, name, type, startTime, duration);
    this.#detail = detail;
  }

  get detail(): unknown {
    return this.#detail;
  }
}

for (const Class of [PerformanceEntry, PerformanceMark, PerformanceMeasure]) defineInterface(Class);

/** The entries that match, in the order in which they began. */
function select(entries: PerformanceEntry[], name?: string, type?: string) {
  return entries
    .filter(
      (entry) =>
        (name ?? entry.name) === entry.name && (type ?? entry.entryType) === entry.entryType,
    )
    .sort((left, right) => left.startTime - right.startTime);
}

/** `getEntries` and its relatives, over what `entriesOf` gives for an object and perhaps a type. */
export function defineEntryQueries<Owner>(
  prototype: Owner,
  entriesOf: (owner: Owner, type?: string) => PerformanceEntry[],
): void {
  Object.assign(prototype as object, {
    getEntries(this: Owner) {
      return select(entriesOf(this));
    },
    getEntriesByType(this: Owner, type: unknown) {
      if (arguments.length === 0) throw missingArgs('type');
      return select(entriesOf(this, `${type}`), undefined, `${type}`);
    },
    getEntriesByName(this: Owner, name: unknown, given: unknown = undefined) {
      if (arguments.length === 0) throw missingArgs('name');
      const type = given === undefined ? undefined : `${given}`;
      return select(entriesOf(this, type), `${name}`, type);
    },
  });
}
