import type { PlaceRef, Run, StepRef, TaskRef, ThreadRef } from '../format.ts';
import { type LongTask, longTasksOf } from './long-tasks.ts';
import { PrintedLines } from './printed-lines.ts';
import { Queues } from './queues.ts';
import { countBelow, range } from './search.ts';

export const NONE = -1;

/** A run, and the indexes that answer the page's questions about it. */
export class Recording {
  readonly run: Run;
  /** The number of steps. As a step it stands for the end of the run. */
  readonly end: StepRef;
  /** The steps that are not folded. */
  readonly own: StepRef[];
  readonly all: StepRef[];
  /** For each step, the task with which the nearest unfolded step set it going. */
  readonly origins: Int32Array;
  readonly lines: PrintedLines;
  readonly queues: Queues;
  readonly longTasks: LongTask[];

  constructor(run: Run) {
    const { steps, tasks } = run;
    this.run = run;
    this.end = steps.start.length;
    this.all = range(0, this.end);
    this.own = this.all.filter((step) => !steps.builtin[step]);
    this.origins = Int32Array.from(steps.task);
    for (const step of this.all) {
      const by = tasks.by[steps.task[step]] ?? NONE;
      if (steps.builtin[by] && this.origins[by] !== NONE) this.origins[step] = this.origins[by];
    }
    this.lines = new PrintedLines(run.output);
    this.queues = new Queues(run);
    this.longTasks = longTasksOf(run);
  }

  /** As the terminal's table counts: `7` is the seventh unfolded step, `7.2` a folded one after it. */
  label(step: StepRef): string {
    if (step >= this.end) return 'end';
    const number = countBelow(this.own, step + 1);
    const after = step - (this.own[number - 1] ?? NONE);
    return after === 0 ? `${number}` : `${number}.${after}`;
  }

  /** The inverse of `label`. What lies past the last step is the end, and nonsense is the start. */
  stepLabelled(label: string): StepRef {
    if (label === 'end') return this.end;
    const [, number = 1, after = 0] = /^(\d+)(?:\.(\d+))?$/.exec(label) ?? [];
    if (+number > this.own.length) return this.end;
    return Math.min(Math.max((this.own[+number - 1] ?? NONE) + +after, 0), this.end);
  }

  kind(step: StepRef): string {
    return this.run.strings[this.run.steps.kind[step]] ?? 'end';
  }

  isPaint(step: StepRef): boolean {
    return this.run.strings[this.run.steps.phase[step]] === 'paint';
  }

  /** The run ends on the main thread. */
  thread(step: StepRef): ThreadRef {
    return this.run.steps.thread[step] ?? 0;
  }

  start(step: StepRef): number {
    return this.run.steps.start[step] ?? this.run.end.time;
  }

  api(task: TaskRef): string {
    return this.run.strings[this.run.tasks.api[task]] ?? '';
  }

  /** Without its folders. */
  file(place: PlaceRef): string {
    const { name } = this.run.sources[this.run.places.source[place]];
    return name.slice(name.lastIndexOf('/') + 1);
  }

  /** `file:line`, or nothing for no place. */
  where(place: PlaceRef): string {
    return place === NONE ? '' : `${this.file(place)}:${this.run.places.line[place]}`;
  }

  /** Where the step's function is. A step that ran none of the user's has the line that asked. */
  placeOf(step: StepRef): PlaceRef {
    const { steps, tasks, end } = this.run;
    if (step === this.end) return end.place ?? NONE;
    return steps.place[step] !== NONE ? steps.place[step] : (tasks.from[steps.task[step]] ?? NONE);
  }

  /** How many steps were dropped just before any step after `after`, up to `upTo`. */
  droppedBetween(after: StepRef, upTo: StepRef): number {
    const gaps = this.run.gaps.filter(({ before }) => after < before && before <= upTo);
    return gaps.reduce((sum, { steps }) => sum + steps, 0);
  }
}
