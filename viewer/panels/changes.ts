import type { Navigation } from '../address.ts';
import type { Moment } from '../model/moment.ts';
import { NONE, type Recording } from '../model/recording.ts';
import { countBelow } from '../model/search.ts';
import { type Child, el, fill } from '../widgets/dom.ts';
import { say, words } from '../words/index.ts';
import { card, type Panel, scroller } from './panel.ts';
import { link } from './pieces.ts';

const MOST_IN_A_GROUP = 50;
type Fate = 'painted' | 'willPaint' | 'neverPainted' | 'undone';

/** The changes that the step paints, or that have been made and wait for a frame. */
function changesByFate({ recording, step }: Moment): Record<Fate, number[]> {
  const { changes } = recording.run;
  const fates: Record<Fate, number[]> = {
    painted: [],
    willPaint: [],
    neverPainted: [],
    undone: [],
  };
  const made = countBelow(changes.step, step + 1);
  for (let row = 0; row < made; row++) {
    const frame = changes.frame[row];
    if (frame !== NONE && frame < step) continue;
    if (recording.thread(changes.step[row]) !== recording.thread(step)) continue;
    const shown = frame === step ? 'painted' : frame === NONE ? 'neverPainted' : 'willPaint';
    fates[changes.undone[row] ? 'undone' : shown].push(row);
  }
  return fates;
}

export function changes(recording: Recording, navigation: Navigation): Panel {
  const { changes } = recording.run;
  const body = scroller(words.changes);
  const value = (tag: 'del' | 'ins', text: string | null) =>
    text === null ? el('i', {}, words.absent) : el(tag, {}, JSON.stringify(text));

  function difference(row: number): Child[] {
    const [type, name] = [changes.type[row], changes.name[row]];
    if (type === 'added') return [el('ins', {}, `+ ${name}`)];
    if (type === 'removed') return [el('del', {}, `− ${name}`)];
    const what = type === 'text' ? words.text : name;
    return [`${what} `, value('del', changes.before[row]), ' → ', value('ins', changes.after[row])];
  }

  function group(moment: Moment, fate: Fate, rows: number[]): HTMLElement {
    const count = rows.length - MOST_IN_A_GROUP;
    const items = rows.slice(0, MOST_IN_A_GROUP).map((row) => {
      const step = changes.step[row];
      return el(
        'li',
        { 'data-tone': recording.kind(step) },
        link(navigation, moment.addressOf(step), el('span', 'step-number', recording.label(step))),
        el('code', {}, el('b', {}, changes.target[row]), ' ', ...difference(row)),
      );
    });
    return el(
      'div',
      { 'data-fate': fate },
      el('h3', {}, words[fate]),
      el('ol', {}, ...items),
      count > 0 && el('p', 'caption', say(words.moreChanges, { count })),
    );
  }

  return {
    element: card('changes', words.changes, [body]),
    show(moment) {
      const groups = Object.entries(changesByFate(moment))
        .filter(([, rows]) => rows.length > 0)
        .map(([fate, rows]) => group(moment, fate as Fate, rows));
      fill(body, ...groups, groups.length === 0 && el('p', 'empty', words.noChanges));
    },
  };
}
