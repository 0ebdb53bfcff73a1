import type { StepRef } from '../format.ts';
import type { Recording } from '../model/recording.ts';
import { clamp, countBelow } from '../model/search.ts';
import { duration } from '../words/index.ts';

/** Lays steps along the timeline, in a unit of its own. */
export interface Axis {
  length: number;
  /** The least that may fill the timeline's width. */
  narrowest: number;
  begin(step: StepRef): number;
  end(step: StepRef): number;
  /** The marks of the ruler between two positions, about `spacing` apart. */
  marks(from: number, to: number, spacing: number): [position: number, label: string][];
}

/** Multiples of 1, 2 or 5 times a power of ten. */
function roundValues(from: number, to: number, spacing: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(spacing, 1)));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= spacing)! * power;
  const first = Math.ceil(from / step);
  const length = Math.max(Math.floor(to / step) - first + 1, 0);
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** Every step is as wide as any other. A folded step has no width. */
export function orderAxis(recording: Recording, path: StepRef[]): Axis {
  const begin = (step: StepRef) => countBelow(path, step);
  return {
    length: Math.max(path.length, 1),
    narrowest: 4,
    begin,
    end: (step) => begin(step + 1),
    marks: (from, to, spacing) =>
      roundValues(from + 0.5, Math.min(to, path.length), spacing).map((number) => [
        number - 0.5,
        recording.label(path[number - 1]),
      ]),
  };
}

export function timeAxis(recording: Recording): Axis {
  const { steps, end } = recording.run;
  return {
    length: Math.max(end.time, 1),
    narrowest: 10,
    begin: (step) => recording.start(step),
    end: (step) => recording.start(step) + (steps.ran[step] ?? 0),
    marks: (from, to, spacing) =>
      roundValues(from, to, 1.5 * spacing).map((time) => [time, duration(time, 9)]),
  };
}

/** The part of an axis that is in sight. */
export class Viewport {
  readonly axis: Axis;
  from = 0;
  span: number;

  constructor(axis: Axis) {
    this.axis = axis;
    this.span = axis.length;
  }

  /** From 0 at the left edge to 1 at the right. */
  fractionOf(position: number): number {
    return (position - this.from) / this.span;
  }

  positionAt(fraction: number): number {
    return this.from + fraction * this.span;
  }

  /** Puts `position` at `fraction` of the width, as far as the ends of the axis allow. */
  place(position: number, fraction: number): void {
    this.from = clamp(position - fraction * this.span, 0, this.axis.length - this.span);
  }

  zoom(factor: number, fraction: number): void {
    const { length, narrowest } = this.axis;
    const position = this.positionAt(fraction);
    this.span = clamp(this.span / factor, Math.min(narrowest, length), length);
    this.place(position, fraction);
  }
}
