// `PerformanceObserver`.
import { DOMException } from '../dom-exception.ts';
import { illegalConstructor, invalidArgValue, missingArgs } from '../errors.ts';
import { type GcLog, gcLog } from '../v8/gc-log.ts';
import { validateArray, validateFunction, validateObject } from '../validate.ts';
import { defineInterface } from '../web-interface.ts';
import {
  defineEntryQueries,
  PERMIT,
  type PerformanceEntry,
  PerformanceNodeEntry,
} from './entries.ts';
import {
  enqueue,
  isObserved,
  keptEntries,
  publish,
  type Subscriber,
  subscribers,
} from './timeline.ts';

const SUPPORTED = Object.freeze(['dns', 'function', 'gc', 'mark', 'measure', 'net', 'resource']);

let collections: GcLog | undefined;

function publishCollections(): void {
  for (const [kind, flags, startTime, duration] of gcLog.take(collections!)) {
    publish(new PerformanceNodeEntry('gc', 'gc', startTime, duration, { kind, flags }));
  }
}

function watchCollectionsIfObserved(): void {
  if (isObserved('gc')) {
    collections ??= gcLog.start(publishCollections);
  } else if (collections) {
    gcLog.stop(collections);
    collections = undefined;
  }
}

export class PerformanceObserverEntryList {
  #entries: PerformanceEntry[];

  static {
    defineEntryQueries(PerformanceObserverEntryList.prototype, (list) => list.#entries);
  }

  constructor(permit: symbol | undefined = undefined, entries: PerformanceEntry[] = []) {
    if (permit !== PERMIT) throw illegalConstructor();
    this.#entries = entries;
  }
}

export class PerformanceObserver {
  #subscriber: Subscriber;
  /** It is given either one list of types, or single types one after another. */
  #takesList: boolean | undefined;

  constructor(callback: Callback) {
    validateFunction(callback, 'callback');
    const notify = () =>
      callback.call(this, new PerformanceObserverEntryList(PERMIT, this.takeRecords()), this);
    this.#subscriber = { types: new Set(), entries: [], notify };
  }

  static get supportedEntryTypes(): readonly string[] {
    return SUPPORTED;
  }

  observe(options: { entryTypes?: string[]; type?: string; buffered?: boolean } = {}): void {
    validateObject(options, 'options');
    const { entryTypes, type, buffered } = options;
    const isList = entryTypes !== undefined;
    if (!isList && type === undefined) throw missingArgs('options.entryTypes', 'options.type');
    if (isList && type !== undefined && type !== null) {
      throw invalidArgValue('options.entryTypes', entryTypes, 'can not be set with options.type');
    }
    if (isList) validateArray(entryTypes, 'options.entryTypes');
    this.#takesList ??= isList;
    if (this.#takesList !== isList) {
      const message = 'An observer takes either a list of types or single types, and never both';
      throw new DOMException(message, 'InvalidModificationError');
    }
    const subscriber = this.#subscriber;
    subscriber.types = new Set(isList ? entryTypes : [...subscriber.types, type!]);
    subscribers.add(subscriber);
    if (!isList && buffered) for (const entry of keptEntries(type)) enqueue(subscriber, entry);
    watchCollectionsIfObserved();
  }

  disconnect(): void {
    subscribers.delete(this.#subscriber);
    this.#subscriber.types.clear();
    this.#subscriber.entries = [];
    this.#takesList = undefined;
    watchCollectionsIfObserved();
  }

  takeRecords(): PerformanceEntry[] {
    return this.#subscriber.entries.splice(0);
  }
}

defineInterface(PerformanceObserverEntryList);
defineInterface(PerformanceObserver);
