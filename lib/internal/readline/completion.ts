// What Tab does with a completer's answer.
import { inspect } from '../inspect.ts';
import { insert, replace, widthOf } from './display.ts';
import type { Interface } from './interface.ts';

type Answer = [candidates: string[], typed: string];
const COLUMN_GAP = 2;

function commonPrefix(texts: string[]): string {
  const sorted = texts.toSorted();
  const [first = '', last = ''] = [sorted[0], sorted.at(-1)];
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, length);
}

/** In columns. An empty candidate starts a new group. */
function tabulate(candidates: string[], screenWidth: number): string {
  const width = candidates.reduce((most, each) => Math.max(most, widthOf(each)), 0) + COLUMN_GAP;
  const perRow = Number.isFinite(screenWidth) ? Math.floor(screenWidth / width) || 1 : 1;
  let table = '\r\n';
  let inRow = 0;
  let padding = 0;
  for (const candidate of candidates) {
    if (candidate === '' || inRow === perRow) {
      table += candidate === '' ? '\r\n\r\n' : '\r\n';
      inRow = padding = 0;
    }
    if (candidate === '') continue;
    table += ' '.repeat(padding) + candidate;
    padding = width - widthOf(candidate);
    inRow++;
  }
  return inRow > 0 ? `${table}\r\n\r\n` : table;
}

function apply(view: Interface, [candidates, typed]: Answer, listsAll: boolean): void {
  if (!candidates?.length) return;
  const prefix = commonPrefix(candidates.filter(Boolean));
  if (prefix.startsWith(typed) && prefix.length > typed.length) {
    insert(view, prefix.slice(typed.length));
  } else if (!typed.startsWith(prefix)) {
    replace(view, view.cursor - typed.length, view.cursor, prefix);
  } else if (listsAll) {
    view._writeToOutput(tabulate(candidates, view.columns));
    view._refreshLine();
  }
}

/** `listsAll` is for a second Tab in a row. */
export function complete(view: Interface, listsAll: boolean): void {
  view.pause();
  view._complete(view.line.slice(0, view.cursor), (error, answer: Answer) => {
    if (!view.closed) view.resume();
    if (error) view._writeToOutput(`Tab completion error: ${inspect(error)}`);
    else apply(view, answer, listsAll);
  });
}
