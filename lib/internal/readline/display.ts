// Keeps a terminal showing the prompt and the line that is being edited.
import { formatter } from '../inspect.ts';
import { clearScreenDown, cursorTo, moveCursor } from './cursor.ts';
import type { Interface } from './interface.ts';

export interface Position {
  rows: number;
  cols: number;
}

export const widthOf = (text: string): number => formatter().getStringWidth(text);

/** Where the cursor stands after `text`, counted from the start of the prompt. */
export function positionAfter({ columns, tabSize }: Interface, text: string): Position {
  let rows = 0;
  let offset = 0;
  for (const character of formatter().stripVTControlCharacters(text)) {
    if (character === '\n') {
      rows += Math.ceil(offset / columns) || 1;
      offset = 0;
    } else if (character === '\t') {
      offset += tabSize - (offset % tabSize);
    } else {
      const width = widthOf(character);
      // A wide character does not straddle two rows.
      offset += width === 2 && (offset + 1) % columns === 0 ? 3 : width;
    }
  }
  return { cols: offset % columns, rows: rows + Math.floor(offset / columns) };
}

export function redraw(view: Interface): void {
  const { output } = view;
  const text = view._prompt + view.line;
  const end = positionAfter(view, text);
  const cursor = view.getCursorPos();
  if (view.prevRows > 0) moveCursor(output, 0, -view.prevRows);
  cursorTo(output, 0);
  clearScreenDown(output);
  view._writeToOutput(text);
  // A terminal wraps only when it has a character to put in the next row.
  if (end.cols === 0) view._writeToOutput(' ');
  cursorTo(output, cursor.cols);
  if (end.rows > cursor.rows) moveCursor(output, 0, cursor.rows - end.rows);
  view.prevRows = cursor.rows;
}

export function shiftCursor(view: Interface, distance: number): void {
  if (distance === 0) return;
  const from = view.getCursorPos();
  view.cursor = Math.min(Math.max(view.cursor + distance, 0), view.line.length);
  const to = view.getCursorPos();
  if (from.rows === to.rows) moveCursor(view.output, to.cols - from.cols, 0);
  else view._refreshLine();
}

export function insert(view: Interface, text: string): void {
  const { line, cursor } = view;
  const isAtEnd = cursor === line.length;
  // Measuring the line after each character of a paste would take quadratic time.
  const isMeasured = isAtEnd && view.isCompletionEnabled;
  if (isMeasured) view.prevRows = view.getCursorPos().rows;
  view.line = isAtEnd ? line + text : line.slice(0, cursor) + text + line.slice(cursor);
  view.cursor += text.length;
  if (!isAtEnd || (isMeasured && view.getCursorPos().rows > view.prevRows)) view._refreshLine();
  else view._writeToOutput(text);
}

/** Puts `text` in place of a range of the line, and the cursor after it. */
export function replace(view: Interface, from: number, to: number, text = ''): void {
  view.line = view.line.slice(0, from) + text + view.line.slice(to);
  view.cursor = from + text.length;
  view._refreshLine();
}
