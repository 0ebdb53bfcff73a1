// What happens to an error that nothing caught.
import { codedError, invalidArgType } from '../errors.ts';
import { setImmediate } from '../loop/immediates.ts';
import { emitExit, reallyExit } from './exit.ts';
import { process } from './object.ts';

/** The line that threw, as the engine saw it. */
export interface ThrowSite {
  file: string | undefined;
  line: number;
  start: number;
  end: number;
  text: string;
}

const EXIT_NO_FATAL_HANDLER = 6;
let capture: Callback | null = null;

/** Tells the user of the error that ends this thread. A worker tells its parent instead. */
export const fatalErrors = {
  /** The exit code when a handler of uncaught errors throws. */
  handlerThrewCode: 7,
  report(error: unknown, site?: ThrowSite): void {
    load<typeof import('./report.ts')>('./report.ts').printFatalError(error, site);
  },
};

export function setUncaughtExceptionCaptureCallback(callback: Callback | null): void {
  if (callback !== null && typeof callback !== 'function') {
    throw invalidArgType('fn', ['Function', 'null'], callback);
  }
  if (callback !== null && capture !== null) {
    const message =
      '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active';
    throw codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message);
  }
  capture = callback;
}

export function hasUncaughtExceptionCaptureCallback(): boolean {
  return capture !== null;
}

/** `process._fatalException`, which tracing packages wrap. Says whether a handler took `error`. */
export function offerToProgram(error: unknown, fromPromise = false): boolean {
  const origin = fromPromise ? 'unhandledRejection' : 'uncaughtException';
  try {
    process.emit('uncaughtExceptionMonitor', error, origin);
    if (capture === null) return process.emit('uncaughtException', error, origin);
    capture(error);
    return true;
  } catch (second) {
    fatalErrors.report(second);
    return reallyExit(fatalErrors.handlerThrewCode);
  }
}

/** Returns only if the program has a handler for `error`. */
export function raiseUncaught(error: unknown, fromPromise = false, site?: ThrowSite): void {
  if (typeof process._fatalException !== 'function') reallyExit(EXIT_NO_FATAL_HANDLER);
  if (process._fatalException(error, fromPromise)) {
    // Another turn, so that the ticks which the throw left behind do run.
    setImmediate(() => {});
    return;
  }
  try {
    if (!process._exiting) process.exitCode = 1;
    emitExit();
  } catch {
    // The first error is the one to report.
  }
  fatalErrors.report(error, site);
  reallyExit(process.exitCode ?? 1);
}
