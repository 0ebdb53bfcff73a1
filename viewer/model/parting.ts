import type { StepRef } from '../format.ts';
import { NONE, type Recording } from './recording.ts';
import { rowsWith } from './search.ts';

/** Describes steps so that the same step of another run of the program reads the same. */
function describerOf(recording: Recording): (step: StepRef) => string {
  const { steps, tasks, output, strings, threads } = recording.run;
  // Two calls of one function differ only in which of its tasks they come from.
  const counts = new Map<string, number>();
  const occurrences = tasks.by.map((by, task) => {
    const key = `${by} ${tasks.api[task]} ${tasks.from[task]}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts.get(key);
  });
  return (step) => {
    const task = recording.origins[step];
    const by = tasks.by[task] ?? NONE;
    return JSON.stringify([
      threads[steps.thread[step]].name,
      recording.kind(step),
      strings[steps.name[step]],
      recording.where(steps.place[step]),
      by === NONE || steps.builtin[by] ? '' : [recording.label(by), occurrences[task]],
      recording.where(tasks.from[task] ?? NONE),
      output.text.slice(...rowsWith(output.step, step)),
    ]);
  };
}

/** How many unfolded steps the two runs share before they part. */
export function sharedSteps(one: Recording, other: Recording): number {
  const [describeOne, describeOther] = [one, other].map(describerOf);
  const most = Math.min(one.own.length, other.own.length);
  let shared = 0;
  while (shared < most && describeOne(one.own[shared]) === describeOther(other.own[shared]))
    shared++;
  return shared;
}
