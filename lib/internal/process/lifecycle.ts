// The calls that src/node/host.cpp makes around the loop, on the main thread and in workers.
import { setAsyncContext } from '../async-context.ts';
import { microtaskErrors } from '../loop/microtasks.ts';
import { drainQueues, runMicrotasks } from '../loop/run.ts';
import { counts, nativeLoop } from '../loop/shared.ts';
import { emitExit, reallyExit } from './exit.ts';
import { process } from './object.ts';
import { onRejection } from './rejections.ts';
import { raiseUncaught, type ThrowSite } from './uncaught.ts';

const { trackRejections } = binding<{ trackRejections(listener: Callback): void }>('promises');

/** Run when the loop has ended by itself, before `exit`. One may set the exit code. */
export const onLoopEnd = new Set<() => void>();

/** A host whose other threads may yet send work says so here, and holds the loop for them. */
export const ending = { isPostponed: () => false };

/** Joins this thread's JavaScript to its loop. A snapshot cannot hold these links. */
export function connectLoop(): void {
  nativeLoop.share(counts.buffer);
  trackRejections(onRejection);
  microtaskErrors.report = raiseUncaught;
}

export function onThrow(error: unknown, site?: ThrowSite): void {
  raiseUncaught(error, false, site);
}

export function emitBeforeExit(): void {
  if (ending.isPostponed()) return;
  setAsyncContext(undefined);
  process.emit('beforeExit', process.exitCode ?? 0);
  drainQueues();
}

export function exitNaturally(): void {
  for (const hook of onLoopEnd) hook();
  emitExit();
  runMicrotasks();
  reallyExit(process.exitCode ?? 0);
}
