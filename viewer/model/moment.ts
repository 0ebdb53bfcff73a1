import { type Address, atStep } from '../address.ts';
import type { PlaceRef, StepRef, TaskRef } from '../format.ts';
import { type Beat, beatsOf } from './beats.ts';
import { NONE, type Recording } from './recording.ts';
import { clamp, countBelow } from './search.ts';

/** A point in a run: what an address means, and the addresses around it. */
export class Moment {
  readonly recording: Recording;
  readonly folded: boolean;
  /** The steps that are shown. */
  readonly path: StepRef[];
  /** Into `path`. Its length is the end of the run. */
  readonly index: number;
  readonly step: StepRef;
  readonly beats: Beat[];
  /** Into `beats`, or none if the step is shown whole. */
  readonly beat: number;
  /** The chosen line of the console, or none. */
  readonly line: number;
  readonly hidesLater: boolean;
  readonly #hasBeats: boolean;

  /** Two runs side by side move by whole, unfolded steps, as only those have like numbers in both. */
  constructor(recording: Recording, address: Address, isBesideAnother: boolean) {
    this.recording = recording;
    const asked = recording.stepLabelled(address.step ?? '1');
    this.folded = isBesideAnother || !(address.builtins || recording.run.steps.builtin[asked]);
    this.path = this.folded ? recording.own : recording.all;
    this.index = countBelow(this.path, asked);
    this.step = this.path[this.index] ?? recording.end;
    this.#hasBeats = !isBesideAnother;
    this.beats = this.#beatsOf(this.step);
    const line = Number(address.line) - 1;
    this.line = recording.lines.steps[line] === this.step ? line : NONE;
    const write = recording.lines.writes[this.line];
    const printing = this.beats.findIndex(({ type, row }) => type === 'print' && row === write);
    const beat = printing !== NONE ? printing : Number.parseInt(address.call ?? '', 10) - 1 || 0;
    this.beat = this.beats.length > 0 ? clamp(beat, 0, this.beats.length - 1) : NONE;
    this.hidesLater = address.later !== undefined;
  }

  get isEnd(): boolean {
    return this.step === this.recording.end;
  }

  /** Whether some of the step's beats are still to come. */
  get isMidway(): boolean {
    return this.beat < this.beats.length - 1;
  }

  /** How many rows of `output` have been written. */
  get written(): number {
    const { step } = this.recording.run.output;
    const toCome = this.beats.slice(this.beat + 1).filter(({ type }) => type === 'print');
    return countBelow(step, this.step + 1) - toCome.length;
  }

  /** The line to light. */
  get place(): PlaceRef {
    const { run, lines } = this.recording;

    const beat = this.beats[this.beat];
    const place = beat
      ? (beat.type === 'print' ? run.output : run.calls).place[beat.row]
      : (run.output.place[lines.writes[this.line]] ?? NONE);
    return place !== NONE ? place : this.recording.placeOf(this.step);
  }

  shows(step: StepRef): boolean {
    return step !== NONE && !(this.folded && this.recording.run.steps.builtin[step]);
  }

  /** The task that brought a step, seen through the steps that are folded. */
  taskBehind(step = this.step): TaskRef {
    const { origins, run } = this.recording;
    return (this.folded ? origins : run.steps.task)[step] ?? NONE;
  }

  /** The task that best names that call. The tick with which `http.get` begins would mislead. */
  callBehind(step = this.step): TaskRef {
    const task = this.taskBehind(step);
    return this.hidesJob(task) ? this.recording.run.steps.task[step] : task;
  }

  hidesJob(task: TaskRef): boolean {
    const { queues } = this.recording;
    return this.folded && queues.isJob(task) && queues.isFolded(task);
  }

  /** The step that asked for that task. */
  causeOf(step = this.step): StepRef {
    return this.recording.run.tasks.by[this.taskBehind(step)] ?? NONE;
  }

  addressOf(step: StepRef, within?: Pick<Address, 'call' | 'line'>): Address {
    const address = atStep(this.recording.label(step), within);
    return this.folded ? address : { ...address, builtins: 'show' };
  }

  addressAt(index: number): Address {
    return this.addressOf(this.#stepAt(index));
  }

  next(): Address {
    if (!this.isMidway) return this.addressAt(this.index + 1);
    return this.addressOf(this.step, { call: `${this.beat + 2}` });
  }

  previous(): Address {
    if (this.beat > 0) return this.addressOf(this.step, { call: `${this.beat}` });
    const step = this.#stepAt(this.index - 1);
    const beats = step === this.step ? 0 : this.#beatsOf(step).length;
    return this.addressOf(step, { call: beats > 0 ? `${beats}` : undefined });
  }

  #stepAt(index: number): StepRef {
    return this.path[Math.max(index, 0)] ?? this.recording.end;
  }

  #beatsOf(step: StepRef): Beat[] {
    return this.#hasBeats ? beatsOf(this.recording.run, step) : [];
  }
}
