// Entries for fetched resources, and the bounded buffer that keeps them.
import { setImmediate } from '../loop/immediates.ts';
import { defineInterface } from '../web-interface.ts';
import { PERMIT, PerformanceEntry } from './entries.ts';
import { kept, publish } from './timeline.ts';

/** The "fetch timing info" of the Fetch standard, as `fetch` records it. */
interface FetchTiming extends Record<string, unknown> {
  startTime: number;
  endTime: number;
  encodedBodySize: number;
  finalConnectionTimingInfo?: Record<string, unknown> | null;
}

export type FetchReport = [
  timing: FetchTiming,
  url: string,
  initiatorType: string,
  global: unknown,
  cacheMode: string,
  bodyInfo?: unknown,
  responseStatus?: number,
  deliveryType?: string,
];

/** What the standard counts for a response's headers, whose true size it hides. */
const HEADER_BYTES = 300;

function fieldsOf(report: FetchReport): Record<string, unknown> {
  const [timing, , initiatorType, , cacheMode, , responseStatus, deliveryType = ''] = report;
  const connection = timing.finalConnectionTimingInfo;
  const bodyBytes = cacheMode === 'validated' ? 0 : timing.encodedBodySize;
  return {
    initiatorType,
    nextHopProtocol: connection?.ALPNNegotiatedProtocol,
    workerStart: timing.finalServiceWorkerStartTime,
    redirectStart: timing.redirectStartTime,
    redirectEnd: timing.redirectEndTime,
    fetchStart: timing.postRedirectStartTime,
    domainLookupStart: connection?.domainLookupStartTime,
    domainLookupEnd: connection?.domainLookupEndTime,
    connectStart: connection?.connectionStartTime,
    connectEnd: connection?.connectionEndTime,
    secureConnectionStart: connection?.secureConnectionStartTime,
    requestStart: timing.finalNetworkRequestStartTime,
    responseStart: timing.finalNetworkResponseStartTime,
    responseEnd: timing.endTime,
    transferSize: cacheMode === 'local' ? 0 : bodyBytes + HEADER_BYTES,
    encodedBodySize: timing.encodedBodySize,
    decodedBodySize: timing.decodedBodySize,
    deliveryType,
    responseStatus,
  };
}

const EMPTY: FetchReport = [{ startTime: 0, endTime: 0, encodedBodySize: 0 }, '', '', null, ''];

export class PerformanceResourceTiming extends PerformanceEntry {
  #fields: Record<string, unknown>;

  static {
    for (const name of Object.keys(fieldsOf(EMPTY))) {
      Object.defineProperty(PerformanceResourceTiming.prototype, name, {
        get(this: PerformanceResourceTiming) {
          return this.#fields[name];
        },
        configurable: true,
      });
    }
  }

  constructor(permit?: symbol, report = EMPTY) {
    const [{ startTime, endTime }, url] = report;
    super(permit, url, 'resource', startTime, endTime - startTime);
    this.#fields = fieldsOf(report);
  }

  override toJSON(): object {
    return { ...super.toJSON(), ...this.#fields };
  }
}
defineInterface(PerformanceResourceTiming);

/** As in Chromium, an entry that finds it full counts as dropped, even if room is made later. */
export const resourceBuffer = { limit: 250, dropped: 0 };
/** Entries that wait to see whether the program makes room for them. */
const overflow: PerformanceEntry[] = [];

function offerRoom(announceFull: () => void): void {
  try {
    for (let room = 1; overflow.length > 0 && room > 0; ) {
      if (kept.resource.length >= resourceBuffer.limit) announceFull();
      room = resourceBuffer.limit - kept.resource.length;
      kept.resource = kept.resource.concat(overflow.splice(0, room));
    }
  } finally {
    overflow.length = 0;
  }
}

export function markResourceTiming(report: FetchReport, announceFull: () => void) {
  const entry = new PerformanceResourceTiming(PERMIT, report);
  publish(entry);
  if (overflow.length === 0 && kept.resource.length < resourceBuffer.limit) {
    kept.resource.push(entry);
  } else {
    resourceBuffer.dropped++;
    if (overflow.push(entry) === 1) setImmediate(offerRoom, announceFull);
  }
  return entry;
}
