import type { Micros, Run, StepRef } from '../format.ts';

const LONG: Micros = 50_000;

/** A task with the ticks and microtasks after it, for the loop cannot go on between them. */
export interface LongTask {
  first: StepRef;
  last: StepRef;
  /** The step that ran longest. */
  worst: StepRef;
  ran: Micros;
}

export function longTasksOf({ steps, strings }: Run): LongTask[] {
  const found = new Set<LongTask>();
  const latest: (LongTask | undefined)[] = [];
  steps.ran.forEach((ran, step) => {
    const thread = steps.thread[step];
    const kind = strings[steps.kind[step]];
    const followed = kind === 'tick' || kind === 'microtask' ? latest[thread] : undefined;
    const task = followed ?? { first: step, last: step, worst: step, ran: 0 };
    latest[thread] = task;
    task.last = step;
    task.ran += ran;
    if (ran > steps.ran[task.worst]) task.worst = step;
    if (task.ran > LONG) found.add(task);
  });
  return [...found].sort((one, other) => one.worst - other.worst);
}
