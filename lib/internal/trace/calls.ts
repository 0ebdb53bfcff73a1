// `--calls`: the program's functions report when they come onto the stack and leave it.
import type { Origin } from '../engine/scripts.ts';
import { type SourceKind, sourceTools } from '../engine/sources.ts';
import { fatalErrors, type ThrowSite } from '../process/uncaught.ts';
import { ENTER, type Insertion, insertionsFor, type Position } from './instrument.ts';
import { recorder } from './native.ts';
import { isPackage, shifts } from './originals.ts';

const { noteCall } = recorder;
const { apply } = Reflect;
/** As arguments these take 48 KB of stack, which is more than the engine wants to compile a function. */
const SPARE_ROOM = Array<number>(6144).fill(0);

/** One call of a function. `await` and `yield` take it off the stack for a while. */
class Activation {
  readonly #name: number;
  readonly #place: number;
  #isOnStack = false;

  constructor(name: number, place: number) {
    this.#name = name;
    this.#place = place;
    this.back(undefined);
  }

  away<T>(value: T): T {
    if (this.#isOnStack) noteCall(false, this.#name, this.#place);
    this.#isOnStack = false;
    return value;
  }

  back<T>(value: T): T {
    if (!this.#isOnStack) noteCall(true, this.#name, this.#place);
    this.#isOnStack = true;
    return value;
  }

  /** One turn of `for await`, which suspends at its end however that comes. */
  turn(): Disposable {
    this.back(undefined);
    return { [Symbol.dispose]: () => this.away(undefined) };
  }

  [Symbol.dispose](): void {
    // A rejected `await` comes back only to leave.
    this.back(undefined);
    this.away(undefined);
  }
}

/** What was put into each line of each script, from left to right. */
const inserted = new Map<string, Map<number, Insertion[]>>();

/** A column that was never shifted is passed as a negative one. */
function originalColumn(script: string, line: number, shifted: number): number {
  if (shifted < 0) return -shifted;
  let column = shifted;
  for (const insertion of inserted.get(script)?.get(line) ?? []) {
    if (column <= insertion.column) break;
    column = Math.max(insertion.column, column - insertion.text.length);
  }
  return column;
}

function originalSite(site: ThrowSite): ThrowSite {
  const { file = '', line } = site;
  let { text } = site;
  for (const insertion of inserted.get(file)?.get(line) ?? [])
    text = text.replace(insertion.text, '');
  const unshifted = (index: number) => originalColumn(file, line, index + 1) - 1;
  return {
    ...site,
    text,
    start: unshifted(site.start),
    end: Math.max(unshifted(site.end), unshifted(site.start) + 1),
  };
}

function instrument(source: string, origin: Origin, kind: SourceKind): string {
  // A page's inline script begins somewhere in its file.
  const [script, linesBefore = 0, columnsBefore = 0] = origin;
  const inFile = ({ line, column }: Position): Position => ({
    line: line + linesBefore,
    column: column + (line === 1 ? columnsBefore : 0),
  });
  const insertions = insertionsFor(source, kind, (name, position) => {
    const { line, column } = inFile(position);
    return `${recorder.intern(name)},${recorder.place(script, line, -column)}`;
  });
  const lines = inserted.get(script) ?? new Map<number, Insertion[]>();
  const placed = insertions.map((insertion) => ({ ...insertion, ...inFile(insertion) }));
  for (const [line, ofLine] of Map.groupBy(placed, (each) => each.line)) lines.set(line, ofLine);
  inserted.set(script, lines);
  const pieces = insertions.map(
    ({ offset, text }, index) => source.slice(insertions[index - 1]?.offset ?? 0, offset) + text,
  );
  return pieces.join('') + source.slice(insertions.at(-1)?.offset ?? 0);
}

export function recordCalls(): void {
  const enter = (name: number, place: number) => {
    // A stack that overflows must do so here and not on the way out, which would change the error.
    apply(Boolean, undefined, SPARE_ROOM);
    return new Activation(name, place);
  };
  Object.defineProperty(globalThis, ENTER, { value: enter });
  shifts.undo = originalColumn;
  const { report } = fatalErrors;
  fatalErrors.report = (error, site) => report(error, site && originalSite(site));
  const { rewrite } = sourceTools;
  sourceTools.rewrite = (given, origin, kind) => {
    const source = rewrite(given, origin, kind);
    return isPackage(origin[0]) ? source : instrument(source, origin, kind);
  };
}
