// Lets Node's built-ins, on which a page's network and streams are built, run above the browser
// loop. Their timers and immediates become tasks, and run.ts runs their ticks.
import { clock } from '../../internal/clock.ts';
import { runImmediate } from '../../internal/loop/immediates.ts';
import { counts, IMMEDIATES_QUEUED, nativeLoop } from '../../internal/loop/shared.ts';
import { Source, webLoop } from './native.ts';
import { cancelTask, queueTask, type Task } from './tasks.ts';

interface Armed {
  task?: Task;
  duration: number;
  referenced: boolean;
}

const timers = () =>
  load<typeof import('../../internal/loop/timers.ts')>('../../internal/loop/timers.ts');
const armed: Armed[] = [];
const freeSlots: number[] = [];

function start(slot: number, from: number): void {
  const timer = armed[slot];
  const fire = () => {
    freeSlots.push(slot);
    timers().runTimer(slot);
  };
  cancelTask(timer.task);
  timer.task = queueTask(Source.timers, 'timeout', fire, from + timer.duration - clock.peek());
  webLoop.setReferenced(timer.task.slot, timer.referenced);
}

function armFrom(from: number, duration: number, referenced: boolean): number {
  const slot = freeSlots.pop() ?? armed.length;
  armed[slot] = { duration, referenced };
  start(slot, from);
  return slot;
}

Object.assign(nativeLoop, {
  armFrom,
  arm: (duration) => armFrom(clock.peek(), duration, true),
  timerStart: clock.peek,
  restart: (slot) => start(slot, clock.peek()),
  cancel(slot) {
    cancelTask(armed[slot].task);
    freeSlots.push(slot);
  },
  cancelRunning() {},
  setReferenced(slot, referenced) {
    armed[slot].referenced = referenced;
    webLoop.setReferenced(armed[slot].task!.slot, referenced);
  },
  activeResources: () => [],
} satisfies Partial<typeof nativeLoop>);

export function queueImmediates(): void {
  for (; counts[IMMEDIATES_QUEUED] > 0; counts[IMMEDIATES_QUEUED]--) {
    queueTask(Source.dom, 'task', runImmediate);
  }
}
