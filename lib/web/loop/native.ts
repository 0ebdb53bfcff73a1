// The browser loop's natives. src/web/steps.cpp has the same lists of steps and sources.

/** A step is a callback's slot, one of these, or a rendering step counted down from the last. */
export const END = -1;
export const COMPLETION = -2;
export const FIRST_RENDERING_STEP = -3;

export const Source = { timers: 0, messages: 1, network: 2, dom: 3, scheduler: 4 } as const;
export type Source = (typeof Source)[keyof typeof Source];

/** As in src/loop/task_queues.h. A continuation's rank is one less than its task's. */
export const PRIORITIES = { 'user-blocking': 3, 'user-visible': 5, background: 7 } as const;
export type Priority = keyof typeof PRIORITIES;

/** Times are in milliseconds. A `label` names the API for tools. Queueing returns a slot. */
export const webLoop = binding<{
  step(): number;
  runCompletion(): void;
  sleep(): void;
  queueTask(source: Source, label: string, rank: number, delay: number): number;
  queueInput(label: string, delay: number): number;
  setTimer(delay: number, repeats: boolean): number;
  requestFrameCallback(): number;
  requestIdleCallback(): number;
  cancel(slot: number): void;
  setPriority(slot: number, rank: number): void;
  setReferenced(slot: number, referenced: boolean): void;
  requestFrame(): void;
  setHidden(hidden: boolean): void;
  setFrameInterval(interval: number): void;
  frameTime(): number;
  idleDeadline(): number;
}>('webLoop');
