// `process.nextTick`. A tick is three entries of a flat array and no object of its own.
import { type AsyncContext, getAsyncContext, setAsyncContext } from '../async-context.ts';
import { validateFunction } from '../validate.ts';
import { counts, TICKS_WAITING } from './shared.ts';
import { watching } from './watchers.ts';

const TICK_SIZE = 3;
const NO_ARGUMENT = Symbol('no argument');
/** A spent array longer than this is dropped, so that one burst does not hold memory for ever. */
const LONGEST_KEPT = 3 * 16384;

// Ticks are added to one array while the other runs, and the two then change places.
let filling: unknown[] = [NO_ARGUMENT];
let filled = 0;
let running: unknown[] = [NO_ARGUMENT];
let runningEnd = 0;
let runningAt = 0;

function enqueue(callback: Callback, argument: unknown): void {
  const queue = filling;
  const at = filled;
  queue[at] = watching.active ? watching.wrap(callback, 'TickObject', { callback }) : callback;
  queue[at + 1] = argument;
  queue[at + 2] = getAsyncContext();
  filled = at + TICK_SIZE;
  counts[TICKS_WAITING] = 1;
}

export function nextTick(callback: Callback, ...args: unknown[]): void {
  validateFunction(callback, 'callback');
  if (args.length > 1) enqueue(callback.bind(undefined, ...args), NO_ARGUMENT);
  else enqueue(callback, args.length === 1 ? args[0] : NO_ARGUMENT);
}

/** Makes `error` uncaught, without disturbing the caller. */
export function throwLater(error: unknown): void {
  nextTick(() => {
    throw error;
  });
}

/** Whether no tick is waiting, so that one added now would be the next to run. */
export const isLastTick = (): boolean => filled === 0 && runningAt >= runningEnd;

/** Runs every tick, with those that they add. If one throws, the next call goes on after it. */
export function runTicks(): void {
  for (;;) {
    const queue = running;
    for (let at = runningAt; at < runningEnd; at += TICK_SIZE) {
      const callback = queue[at] as Callback;
      const argument = queue[at + 1];
      setAsyncContext(queue[at + 2] as AsyncContext);
      queue[at] = queue[at + 1] = queue[at + 2] = undefined;
      runningAt = at + TICK_SIZE;
      // The type test spares V8 a generic comparison.
      if (typeof argument === 'symbol' && argument === NO_ARGUMENT) callback();
      else callback(argument);
    }
    if (filled === 0) break;
    running = filling;
    runningEnd = filled;
    runningAt = 0;
    filling = queue.length > LONGEST_KEPT && filled < LONGEST_KEPT ? [NO_ARGUMENT] : queue;
    filled = 0;
  }
  counts[TICKS_WAITING] = 0;
}
