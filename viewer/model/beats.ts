import type { Run, StepRef } from '../format.ts';
import { range, rowsWith } from './search.ts';

/** One move within a step that was traced with `--calls`. `row` is in `calls`, or else `output`. */
export interface Beat {
  type: 'push' | 'pop' | 'print';
  row: number;
}

/** Empty if the step has no calls, and so is shown whole. */
export function beatsOf({ calls, output }: Run, step: StepRef): Beat[] {
  const rows = range(...rowsWith(calls.step, step));
  if (rows.length === 0) return [];
  const [firstWrite, endOfWrites] = rowsWith(output.step, step);
  const beats: Beat[] = [];
  let write = firstWrite;
  const printUntil = (end: number) => {
    while (write < Math.min(end, endOfWrites)) beats.push({ type: 'print', row: write++ });
  };
  for (const row of rows) {
    printUntil(firstWrite + calls.printed[row]);
    beats.push({ type: calls.push[row] ? 'push' : 'pop', row });
  }
  printUntil(endOfWrites);
  return beats;
}

/** The rows of `calls` that are on the stack after a beat, outermost first. */
export function stackAfter(beats: Beat[], beat: number): number[] {
  const stack: number[] = [];
  for (const { type, row } of beats.slice(0, beat + 1)) {
    if (type === 'push') stack.push(row);
    if (type === 'pop') stack.pop();
  }
  return stack;
}
