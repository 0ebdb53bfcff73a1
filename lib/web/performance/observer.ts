// A page's `PerformanceObserver`. It holds the Node host's, since the interface has no base.
import { PerformanceObserver as BaseObserver } from '../../internal/perf/observer.ts';
import { resourceBuffer } from '../../internal/perf/resource-timing.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { requireFunction } from '../checks.ts';
import { callBack } from '../loop/calls.ts';
import { notifying } from './timeline.ts';

const SUPPORTED = Object.freeze([
  'long-animation-frame',
  'longtask',
  'mark',
  'measure',
  'resource',
]);

export class PerformanceObserver {
  #base: BaseObserver;
  /** It hears how many entries were dropped once after each `observe`. */
  #isFresh = false;
  #watchesResources = false;

  constructor(callback: unknown) {
    requireFunction(callback, 'PerformanceObserver');
    this.#base = new BaseObserver((list) => {
      const droppedEntriesCount = this.#watchesResources ? resourceBuffer.dropped : 0;
      const options = this.#isFresh ? { droppedEntriesCount } : {};
      this.#isFresh = false;
      callBack('PerformanceObserverCallback', callback, this, [list, this, options]);
    });
  }

  static get supportedEntryTypes(): readonly string[] {
    return SUPPORTED;
  }

  disconnect(): void {
    this.#base.disconnect();
    this.#watchesResources = false;
  }

  observe(options: Parameters<BaseObserver['observe']>[0] = {}): void {
    notifying(this.#base.observe(options));
    const { type, entryTypes } = options;
    this.#isFresh = true;
    this.#watchesResources =
      entryTypes?.includes('resource') ?? (type === 'resource' || this.#watchesResources);
  }

  takeRecords(): object[] {
    return this.#base.takeRecords();
  }
}
defineInterface(PerformanceObserver);
Object.defineProperty(PerformanceObserver, 'supportedEntryTypes', { enumerable: true });
