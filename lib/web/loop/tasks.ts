// The loop orders a page's tasks and names each by a slot; this file keeps what each one does.
import { PRIORITIES, type Source, webLoop } from './native.ts';

export const NO_SLOT = -1;

export interface Task {
  /** `NO_SLOT` once the task has begun or was cancelled. */
  slot: number;
  /** An interval keeps its slot. */
  repeats: boolean;
  run(): void;
}

const bySlot: (Task | undefined)[] = [undefined];

export function register<T extends Task>(task: T): T {
  bySlot[task.slot] = task;
  return task;
}

export function inSlot(slot: number, run: () => void): Task {
  return register({ slot, repeats: false, run });
}

export function queueTask(source: Source, label: string, run: () => void, delay = 0): Task {
  return inSlot(webLoop.queueTask(source, label, PRIORITIES['user-visible'], delay), run);
}

function release(task: Task): void {
  bySlot[task.slot] = undefined;
  task.slot = NO_SLOT;
}

export function cancelTask(task: Task | undefined): void {
  if (task === undefined || task.slot === NO_SLOT) return;
  webLoop.cancel(task.slot);
  release(task);
}

export function runTask(slot: number): void {
  const task = bySlot[slot];
  // A stack overflow can strike between queueing a task and registering it.
  if (task === undefined) return;
  if (!task.repeats) release(task);
  task.run();
}
