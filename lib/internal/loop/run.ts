// The trampoline. The loop decides what runs next; calling it from here costs less than a call
// from C++ would. An exception leaves through the host, which reports it and comes back in.
import { reportRejections } from '../process/rejections.ts';
import { nextImmediateIsCleared, runImmediate } from './immediates.ts';
import { counts, nativeLoop, REJECTIONS_WAITING, TICKS_WAITING } from './shared.ts';
import { runTicks } from './ticks.ts';
import { runTimer } from './timers.ts';

const { checkpointAndStep, stepAfterThrow } = nativeLoop;
export const { runMicrotasks } = binding<{ runMicrotasks(): void }>('promises');

// A step is a timer's slot or one of these. src/node/steps.cpp has the same list.
const IMMEDIATE = -1;
const AGAIN = -2;
const REJECTIONS = -3;
const END = -4;

let inTicks = false;
let resuming = false;

/** Whether this completion runs ahead of the ticks and microtasks that a throw left behind. */
export const overtakesQueues = (): boolean => resuming;

function runFrom(first: number): void {
  for (let next = first; next !== END; next = checkpointAndStep()) {
    if (next >= 0) runTimer(next);
    else if (next === IMMEDIATE) runImmediate();
    else if (next === REJECTIONS) reportRejections();
    if (counts[TICKS_WAITING] === 0) continue;
    inTicks = true;
    runTicks();
    inTicks = false;
  }
}

/** Empties the tick and microtask queues, then runs the loop until nothing holds it. */
export function runLoop(): void {
  runFrom(AGAIN);
}

/** The same after a handled throw, when the next callback goes before the queues. */
export function resumeLoop(): void {
  const wasInTicks = inTicks;
  inTicks = false;
  resuming = true;
  let next = stepAfterThrow(wasInTicks);
  resuming = false;
  for (; next === IMMEDIATE && nextImmediateIsCleared(); next = stepAfterThrow(false))
    runImmediate();
  runFrom(next);
}

/** Empties the queues outside the loop. */
export function drainQueues(): void {
  for (;;) {
    if (counts[TICKS_WAITING] !== 0) runTicks();
    runMicrotasks();
    if (counts[TICKS_WAITING] !== 0) continue;
    if (counts[REJECTIONS_WAITING] === 0) return;
    reportRejections();
  }
}
