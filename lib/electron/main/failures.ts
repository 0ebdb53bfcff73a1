// What a window's failure means for the run. The other windows and the main process go on.
import { hasOption, option } from '../../internal/launch.ts';
import { fatalErrors } from '../../internal/process/uncaught.ts';

const printed = new WeakSet<object>();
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

export const hasFailed = (): boolean => count > 0;

/** A search knows a failure only by its exit code, so there `app.quit()` must not hide one. */
export const isSteered = (): boolean =>
  option('command') === 'explore' || option('command') === 'replay' || hasOption('--replay');
