// Uncaught errors and unhandled rejections: an event first, and a report if nobody cancels it.
// https://html.spec.whatwg.org/multipage/webappapis.html#runtime-script-errors
import { nativeScripts } from '../internal/engine/scripts.ts';
import { inspect } from '../internal/inspect.ts';
import { microtaskErrors } from '../internal/loop/microtasks.ts';
import { writeFully } from '../internal/output.ts';
import { fatalErrors } from '../internal/process/uncaught.ts';
import { fire } from './dom/events.ts';
import { hooks } from './dom/jsdom.ts';
import { trackRejections } from './loop/rejections.ts';
import { urlOfName } from './net/origin.ts';

export interface ErrorDetails {
  message: string;
  filename: string;
  lineno: number;
  colno: number;
}

export const uncaught = {
  count: 0,
  /** Whether an error or a promise is from a context that the page must not reach. */
  isIsolated: (_value: unknown): boolean => false,
  /** Takes an error that no listener cancelled. A worker passes it on to its parent. */
  escalate(report: string, _details?: ErrorDetails): void {
    uncaught.count++;
    const message = report.replace(/^Uncaught (\(in promise\) )?(\w*(Error|Exception): )?/, '');
    fatalErrors.report({ message, stack: report });
  },
};

// Tools learn of a failure here in every host, though it does not end a page.
fatalErrors.report = (error) => void writeFully(2, (error as Error).stack!);

let reporting = false;

/** The page's getters and `toString` may throw, and the report must still be made. */
function describe(error: unknown, how: (error: unknown) => string): string {
  try {
    return how(error);
  } catch {
    return 'exception';
  }
}

const withoutHostFrames = (text: string) => text.replace(/\n +at (.*\()?node:[^\n{]*[^\n{ ]/g, '');

export function reportOf(error: unknown, heading: string): string {
  const site = Error.isError(error) ? nativeScripts.siteOfError(error) : undefined;
  const text = withoutHostFrames(describe(error, inspect));
  // A syntax error's stack does not say where the fault is.
  const place = site && !site.file?.startsWith('node:') ? `${site.file}:${site.line}` : '';
  return `${heading} ${text}${text.includes(place) ? '' : `\n    at ${place}`}\n`;
}

export function raise(details: ErrorDetails, error: unknown, report: string): void {
  if (!reporting && !uncaught.isIsolated(error)) {
    reporting = true;
    try {
      if (!fire(globalThis, 'error', { ...details, error, cancelable: true }, 'ErrorEvent')) return;
    } finally {
      reporting = false;
    }
  }
  uncaught.escalate(report, details);
}

export function reportError(error: unknown): void {
  // Any other value does not record where it was thrown.
  const site = Error.isError(error) ? nativeScripts.siteOfError(error) : undefined;
  const details = {
    message: `Uncaught ${describe(error, String)}`,
    filename: urlOfName(site?.file ?? ''),
    lineno: site?.line ?? 0,
    colno: site ? site.start + 1 : 0,
  };
  raise(details, error, reportOf(error, 'Uncaught'));
}

export function watchRejections(): void {
  trackRejections((type, promise, reason) => {
    const cancelable = type === 'unhandledrejection';
    const init = { promise, reason, cancelable };
    const isHidden = uncaught.isIsolated(promise) || uncaught.isIsolated(reason);
    const goesOn = isHidden || fire(globalThis, type, init, 'PromiseRejectionEvent');
    if (!goesOn || !cancelable) return;
    uncaught.escalate(reportOf(reason, 'Uncaught (in promise)'));
  });
}

microtaskErrors.report = reportError;
Object.assign(hooks, { reportError });
