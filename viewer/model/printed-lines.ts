import type { Output, Table } from '../format.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes begin with an escape.
const TERMINAL_CODES = /\x1b\[[\d;?]*[A-Za-z]/g;

/** The output as a console shows it. A line is cut where its step or its stream changes. */
export class PrintedLines {
  readonly texts: string[] = [];
  /** The row of `output` that began each line. */
  readonly writes: number[] = [];
  readonly steps: number[] = [];

  constructor(output: Table<Output>) {
    let isOpen = false;
    output.text.forEach((text, write) => {
      const step = output.step[write];
      const pieces = text.replace(TERMINAL_CODES, '').split(/\r?\n/);
      const endsLine = pieces.at(-1) === '';
      if (endsLine) pieces.pop();
      if (pieces.length === 0) return;
      const goesOn =
        isOpen &&
        this.steps.at(-1) === step &&
        output.stream[this.writes.at(-1)!] === output.stream[write];
      if (goesOn) this.texts[this.texts.length - 1] += pieces.shift();
      for (const piece of pieces) {
        this.texts.push(piece);
        this.writes.push(write);
        this.steps.push(step);
      }
      isOpen = !endsLine;
    });
  }
}
