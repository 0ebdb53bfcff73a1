// What each key does to the line in a terminal.
import { AbortError } from '../errors.ts';
import { process } from '../process/object.ts';
import { DELETIONS, LANDMARKS, type Landmark, MOVES } from './bindings.ts';
import { complete } from './completion.ts';
import { clearScreenDown, cursorTo } from './cursor.ts';
import { insert, replace, shiftCursor } from './display.ts';
import type { Interface } from './interface.ts';
import type { Key } from './keys.ts';
import { LineSplitter, ReturnWatch } from './lines.ts';

interface Snapshot {
  line: string;
  cursor: number;
}

const MOST_KILLS = 32;
const MOST_UNDOS = 2048;
/** Keys that terminals send as a bare control character, which has no name. */
const CONTROL_CHORDS: Record<string, string> = { '\x1f': 'undo', '\x1e': 'redo' };

function chordOf({ name, sequence, ctrl, meta, shift }: Key): string {
  const modifier = ctrl ? (shift ? 'ctrl+shift+' : 'ctrl+') : meta ? 'meta+' : '';
  return CONTROL_CHORDS[sequence!] ?? modifier + name;
}

export class Editor {
  #view: Interface;
  #returns = new ReturnWatch();
  #lastChord = '';
  /** The start of the line by which Up and Down pick from the history. */
  #search: string | undefined;
  /** Newest first. */
  #kills: string[] = [];
  #yanked: number | undefined;
  #undos: Snapshot[] = [];
  #redos: Snapshot[] = [];

  constructor(view: Interface) {
    this.#view = view;
  }

  press(text: string | undefined, key: Key): void {
    const view = this.#view;
    const chord = chordOf(key);
    const previous = this.#lastChord;
    this.#lastChord = chord;
    this.#search =
      chord === 'up' || chord === 'down'
        ? (this.#search ?? view.line.slice(0, view.cursor))
        : undefined;
    if (chord !== 'meta+y') this.#yanked = undefined;
    if (key.name === 'escape') return;
    const followsReturn = this.#returns.take(view.crlfDelay);
    if (chord === 'return') this.#returns.saw();

    if (chord === 'return' || chord === 'enter') {
      if (chord === 'return' || !followsReturn) this.#submit();
    } else if (chord === 'tab' && view.completer && view.isCompletionEnabled) {
      complete(view, previous === 'tab');
    } else if (!this.#move(chord) && !this.#edit(chord) && !this.#control(chord)) {
      if (!key.ctrl && !key.meta && typeof text === 'string') this.#type(text);
    }
  }

  #move(chord: string): boolean {
    const view = this.#view;
    const target = this.#landmark(MOVES[chord]);
    if (target !== undefined) shiftCursor(view, target - view.cursor);
    return target !== undefined;
  }

  #landmark(name: Landmark | undefined): number | undefined {
    if (!name) return undefined;
    const { line, cursor } = this.#view;
    const [before, after] = [line.slice(0, cursor), line.slice(cursor)];
    const [side, pattern] = LANDMARKS[name];
    if (side > 0) return cursor + (pattern.exec(after)?.[0].length ?? 0);
    // Reversed, since a search for a match at the end takes quadratic time.
    return cursor - (pattern.exec([...before].reverse().join(''))?.[0].length ?? 0);
  }

  #edit(chord: string): boolean {
    const view = this.#view;
    if (chord === 'ctrl+d' && view.line === '') return false;
    const target = this.#landmark(DELETIONS[chord]);
    if (target === undefined) return false;
    const [from, to] = [Math.min(target, view.cursor), Math.max(target, view.cursor)];
    const takesLine = DELETIONS[chord] === 'start' || DELETIONS[chord] === 'end';
    const removed = view.line.slice(from, to);
    if (!removed && !takesLine) return true;
    if (takesLine && removed && removed !== this.#kills[0]) {
      this.#kills = [removed, ...this.#kills.slice(0, MOST_KILLS - 1)];
    }
    this.#remember();
    replace(view, from, to);
    return true;
  }

  #control(chord: string): boolean {
    const view = this.#view;
    if (chord === 'up' || chord === 'ctrl+p') this.#recall(1);
    else if (chord === 'down' || chord === 'ctrl+n') this.#recall(-1);
    else if (chord === 'ctrl+y' || chord === 'meta+y') this.#yank(chord === 'meta+y');
    else if (chord === 'undo') this.#restore(this.#undos, this.#redos);
    else if (chord === 'redo') this.#restore(this.#redos, this.#undos);
    else if (chord === 'ctrl+c')
      view.emit('SIGINT') || view._abort(new AbortError('Aborted with Ctrl+C'));
    else if (chord === 'ctrl+d') view._abort(new AbortError('Aborted with Ctrl+D'));
    else if (chord === 'ctrl+z') view.emit('SIGTSTP') || this.#suspend();
    else if (chord === 'ctrl+l') this.#clearScreen();
    else return false;
    return true;
  }

  #type(text: string): void {
    const splitter = new LineSplitter();
    const lines = splitter.split(text, 0);
    if (lines.length === 0) this.#remember();
    for (const line of lines) {
      insert(this.#view, line);
      this.#submit();
    }
    if (splitter.rest) insert(this.#view, splitter.rest);
  }

  #submit(): void {
    const view = this.#view;
    const line = this.#addToHistory(view.line);
    this.#undos = [];
    this.#redos = [];
    view.clearLine();
    view._onLine(line);
  }

  /** Returns the line, which a `history` listener may have changed. */
  #addToHistory(line: string): string {
    const view = this.#view;
    const { history } = view;
    if (view.historySize === 0 || line.trim() === '') return line;
    if (history[0] !== line) {
      const duplicate = view.removeHistoryDuplicates ? history.indexOf(line) : -1;
      if (duplicate >= 0) history.splice(duplicate, 1);
      if (history.unshift(line) > view.historySize) history.pop();
    }
    view.historyIndex = -1;
    view.emit('history', history);
    return line;
  }

  /** Goes to an older entry with 1, and to a newer one with -1. */
  #recall(direction: number): void {
    const view = this.#view;
    const { history } = view;
    const search = this.#search ?? '';
    const exists = (index: number) => index >= 0 && index < history.length;
    let index = view.historyIndex + direction;
    if (index < -1 || index > history.length || history.length === 0) return;
    while (exists(index) && (!history[index].startsWith(search) || history[index] === view.line)) {
      index += direction;
    }
    view.historyIndex = index;
    this.#remember();
    replace(view, 0, view.line.length, history[index] ?? search);
  }

  #yank(takesOlder: boolean): void {
    const view = this.#view;
    if (this.#kills.length === 0) return;
    if (!takesOlder) {
      this.#yanked = 0;
      this.#type(this.#kills[0]);
    } else if (this.#yanked !== undefined && this.#kills.length > 1) {
      const from = view.cursor - this.#kills[this.#yanked].length;
      this.#yanked = (this.#yanked + 1) % this.#kills.length;
      replace(view, from, view.cursor, this.#kills[this.#yanked]);
    }
  }

  #remember(stack = this.#undos): void {
    const { line, cursor } = this.#view;
    if (stack.push({ line, cursor }) > MOST_UNDOS) stack.shift();
  }

  #restore(from: Snapshot[], to: Snapshot[]): void {
    if (from.length === 0) return;
    this.#remember(to);
    Object.assign(this.#view, from.pop())._refreshLine();
  }

  #clearScreen(): void {
    cursorTo(this.#view.output, 0, 0);
    clearScreenDown(this.#view.output);
    this.#view._refreshLine();
  }

  #suspend(): void {
    const view = this.#view;
    process.once('SIGCONT', () => {
      if (!view.paused) {
        view.pause();
        view.emit('SIGCONT');
      }
      view._setRawMode(true);
      view._refreshLine();
    });
    view._setRawMode(false);
    (process.kill as Callback)(process.pid, 'SIGTSTP');
  }
}
