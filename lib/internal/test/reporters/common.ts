// What the reporters share.
import { inspect } from '../../inspect.ts';
import type { Counts, Location, TestEvent, TestFailure } from '../events.ts';
import { showsDurations } from '../settings.ts';

/** Gives the text for each event in turn. */
export type Reporter = (event: TestEvent) => string;

export const roundTime = (ms: number): number => Number(ms.toFixed(6));

export const indent = (text: string, margin: string): string => text.replace(/^(?=.)/gm, margin);

export const placeText = ({ file, line, column }: Location): string =>
  line ? `${file}:${line}:${column}` : `${file}`;

/** The runner's own frames say nothing about a test. */
export const withoutOwnFrames = (text: string): string =>
  text.replace(
    /\n *at (?:.* \()?node:internal\/(?:test|loop|async-hooks)\/[^\n{]*?( \{)?(?=\n|$)/g,
    '$1',
  );

export function describeFailure({ cause }: TestFailure): string {
  return withoutOwnFrames(inspect(cause));
}

export function summaryLines({
  counts,
  duration_ms,
}: {
  counts: Counts;
  duration_ms: number;
}): string[] {
  const { tests, suites, passed: pass, failed: fail, cancelled, skipped, todo } = counts;
  const time = showsDurations() && { duration_ms: roundTime(duration_ms) };
  return Object.entries({ tests, suites, pass, fail, cancelled, skipped, todo, ...time }).map(
    (pair) => pair.join(' '),
  );
}
