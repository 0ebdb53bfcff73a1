// What a window's failure means for the run. The other windows and the main process go on.
import { hasOption, option } from '../../internal/launch.ts';
import { writeFully } from '../../internal/output.ts';
import { process } from '../../internal/process/object.ts';
import { fatalErrors, offerToProgram } from '../../internal/process/uncaught.ts';

const printed = new WeakSet<object>();
const loadErrors = new WeakSet<object>();
let count = 0;

/** Call before any tool attaches: tools learn of a failure by wrapping the same function. */
export function muteWindowFailures(): void {
  const { report } = fatalErrors;
  fatalErrors.report = (error, site) => {
    if (!printed.has(error as object)) report(error, site);
  };
}

/** For a failure whose report has been printed. */
export function noteFailure(message: string, stack: string): void {
  const failure = { message, stack };
  printed.add(failure);
  // What follows the first is most often its consequence.
  if (count++ === 0) fatalErrors.report(failure);
}

export function loadError(errno: number, code: string, url: string): Error {
  const error = Object.assign(new Error(`${code} (${errno}) loading '${url}'`), {
    errno,
    code,
    url,
  });
  loadErrors.add(error);
  return error;
}

/**
 * Apps await a load with no `catch`, since Electron only warns of the rejection. One that was cut
 * short, as by quitting, is no failure at all.
 */
export function surviveLoadErrors(): void {
  process._fatalException = (error: Error & { code: string }, fromPromise: boolean) => {
    if (!loadErrors.has(error)) return offerToProgram(error, fromPromise);
    writeFully(2, `bucle: unhandled ${error.message}\n`);
    if (error.code !== 'ERR_ABORTED') noteFailure(error.message, error.stack!);
    return true;
  };
}

export const hasFailed = (): boolean => count > 0;

/** A search knows a failure only by its exit code, so there `app.quit()` must not hide one. */
export const isSteered = (): boolean =>
  option('command') === 'explore' || option('command') === 'replay' || hasOption('--replay');
