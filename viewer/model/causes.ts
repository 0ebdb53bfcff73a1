import type { StepRef, TaskRef } from '../format.ts';
import type { Moment } from './moment.ts';
import { NONE, type Recording } from './recording.ts';

/** `step` asked for the link before this one, with `task`. */
export interface Cause {
  /** None if the trace dropped it. */
  step: StepRef;
  task: TaskRef;
  /** How many like steps this one stands for, as when a function schedules itself. */
  times: number;
  /** How many links before this one are left out, to keep the chain short. */
  skipped: number;
}

const LONGEST_CHAIN = 30;

/** From the nearest cause of the moment's step to the first. */
export function causesOf(moment: Moment): Cause[] {
  const { steps, tasks } = moment.recording.run;
  const chain: Cause[] = [];
  for (let { step } = moment; ; ) {
    const task = moment.callBehind(step);
    if (task === NONE) return chain;
    // A cause comes before its effect. Trusting a damaged trace here would loop for ever.
    const cause = moment.causeOf(step);
    step = cause < step ? cause : NONE;
    const last = chain.at(-1);
    const repeats =
      last !== undefined &&
      tasks.from[last.task] === tasks.from[task] &&
      tasks.api[last.task] === tasks.api[task] &&
      steps.place[last.step] === steps.place[step];
    if (repeats) last.times++;
    else if (chain.length < LONGEST_CHAIN) chain.push({ step, task, times: 1, skipped: 0 });
    else Object.assign(last!, { step, task, times: 1, skipped: last!.skipped + last!.times });
  }
}

/** The step that settled the promise for which `step` waited, unless that step also did the asking. */
export function settlerOf({ run }: Recording, step: StepRef): StepRef {
  const task = run.steps.task[step] ?? NONE;
  if (task === NONE || run.strings[run.tasks.kind[task]] !== 'microtask') return NONE;
  const { by, queued } = run.tasks;
  return by[task] !== NONE && by[task] < queued[task] && queued[task] < step ? queued[task] : NONE;
}
