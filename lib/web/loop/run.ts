// The trampoline. The loop decides what runs next; calling it from here costs less than a call
// from C++ would.
import { setAsyncContext } from '../../internal/async-context.ts';
import { clock } from '../../internal/clock.ts';
import { counts, TICKS_WAITING } from '../../internal/loop/shared.ts';
import { runTicks } from '../../internal/loop/ticks.ts';
import { reportError } from '../errors.ts';
import { noteStep } from '../performance/frame-record.ts';
import { renderingSteps } from '../rendering/frames.ts';
import { queueImmediates } from './builtins.ts';
import { checkpoint } from './calls.ts';
import { COMPLETION, END, FIRST_RENDERING_STEP, webLoop } from './native.ts';
import { runTask } from './tasks.ts';

const { step, runCompletion } = webLoop;
const { peek } = clock;

/** The page's microtasks go first, and then the host's own continuations, which are ticks. */
function drainQueues(): void {
  for (checkpoint(); counts[TICKS_WAITING] !== 0; checkpoint()) {
    try {
      runTicks();
    } catch (error) {
      reportError(error);
    }
  }
  queueImmediates();
}

export function runLoop(): void {
  drainQueues();
  for (let next = step(); next !== END; next = step()) {
    const began = peek();
    setAsyncContext(undefined);
    try {
      if (next >= 0) runTask(next);
      else if (next === COMPLETION) runCompletion();
      else renderingSteps[FIRST_RENDERING_STEP - next]();
    } catch (error) {
      reportError(error);
    }
    drainQueues();
    noteStep(began, peek());
  }
}
