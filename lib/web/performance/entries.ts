// How a page's performance entries differ from Node's.
import { PerformanceEntry } from '../../internal/perf/entries.ts';
import { defineMembers } from '../dom/members.ts';

/** The lowest that Chromium draws. A page has just one navigation, so it needs no other. */
const PAGE_NAVIGATION = 100;
const { toJSON } = PerformanceEntry.prototype;

/** A worker has had no navigation. */
let navigationId = 0;

export function noteNavigation(): void {
  navigationId = PAGE_NAVIGATION;
}

defineMembers<PerformanceEntry>(PerformanceEntry.prototype, {
  get navigationId() {
    // For its check of the receiver.
    toJSON.call(this);
    return navigationId;
  },
  toJSON() {
    const { detail: _, ...members } = toJSON.call(this) as { detail?: unknown };
    return { ...members, navigationId };
  },
});
