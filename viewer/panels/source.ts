import type { PlaceRef, Source, SourceRef } from '../format.ts';

import type { Moment } from '../model/moment.ts';
import { NONE, type Recording } from '../model/recording.ts';
import { countBelow } from '../model/search.ts';
import { el, fill } from '../widgets/dom.ts';
import { LongList } from '../widgets/long-list.ts';
import { words } from '../words/index.ts';
import { card, type Panel } from './panel.ts';
import { toneOf } from './pieces.ts';
import { colouredLines, type Span } from './syntax.ts';

const MOST_ECHOES = 200;
const LONGEST_ECHO = 40;
const coloured = new Map<Source, Span[][]>();

function linesOf(source: Source): Span[][] {
  if (!coloured.has(source)) coloured.set(source, colouredLines(source));
  return coloured.get(source)!;
}

/** What the step has printed so far, by the place that printed it. */
function echoesOf({ recording: { run, lines }, step, written }: Moment): [PlaceRef, string][] {
  const end = countBelow(lines.writes, written);
  const begin = Math.max(countBelow(lines.steps, step), end - MOST_ECHOES);
  return lines.texts
    .slice(begin, end)
    .map((text, offset) => [run.output.place[lines.writes[begin + offset]], text]);
}

/** What a moment adds to a line. The lit line and the one that asked for it have a tone. */
interface Marks {
  tone: string | undefined;
  isLit: boolean;
  echo: string | undefined;
  note: string | false;
}

function renderLine(
  number: number,
  spans: Span[],
  { tone, isLit, echo, note }: Marks,
): HTMLElement {
  return el(
    'div',
    {
      class: tone && !isLit ? 'line asking' : 'line',
      'aria-current': isLit && 'location',
      'data-tone': tone,
    },
    el('span', 'line-number', `${number}`),
    el(
      'code',
      {},
      ...spans.map(({ text, type }) => (type ? el('span', `syntax-${type}`, text) : text)),
    ),
    el('span', 'notes', echo && el('span', 'note echo', echo), note && el('span', 'note', note)),
  );
}

export function source(recording: Recording): Panel {
  const { sources, places, tasks } = recording.run;
  const list = new LongList({ label: words.source });
  const note = el('p', 'empty');
  const picker = el(
    'select',
    { 'aria-label': words.file, change: () => open(picker.selectedIndex) },
    ...sources.map(({ name }) => el('option', {}, name)),
  );
  const name = sources.length > 1 ? picker : el('span', 'place', sources[0]?.name);
  let moment: Moment;
  let asked = NONE;

  function open(file: SourceRef): void {
    picker.selectedIndex = file;
    fill(note, !sources[file] ? words.noSource : sources[file].text === undefined && words.noText);
    const lines = sources[file] ? linesOf(sources[file]) : [];
    const lineOf = (place: PlaceRef) =>
      places.source[place] === file ? places.line[place] - 1 : NONE;
    const [lit, asking] = [moment.place, asked].map(lineOf);
    const echoes = new Map(
      echoesOf(moment)
        .reverse()
        .map(([place, text]) => [lineOf(place), text]),
    );
    const tone = toneOf(recording, moment.step);
    list.alignNumbers(lines.length);
    const marksOf = (line: number): Marks => ({
      tone: line === lit || line === asking ? tone : undefined,
      isLit: line === lit,
      echo: echoes.get(line)?.trim().slice(0, LONGEST_ECHO),
      note: line === lit ? moment.isEnd && words.thrownHere : line === asking && words.askedHere,
    });
    list.show({
      length: lines.length,
      current: Math.max(lit !== NONE ? lit : asking, 0),
      stateOf: (line) => [file, ...Object.values(marksOf(line))],
      render: (line) => renderLine(line + 1, lines[line], marksOf(line)),
    });
  }

  return {
    element: card('source', words.source, [note, list.element], name),
    show(shown) {
      moment = shown;
      asked = tasks.from[moment.taskBehind()] ?? NONE;
      const files = [moment.place, asked].map((place) => places.source[place]);
      // A package's text is not kept, and an empty card says less than the user's last file.
      const candidates = [...files, picker.selectedIndex, ...sources.keys()];
      open(candidates.find((file) => sources[file]?.text !== undefined) ?? files[0] ?? 0);
    },
  };
}
