import type { Navigation } from '../address.ts';
import type { Moment } from '../model/moment.ts';
import { NONE, type Recording } from '../model/recording.ts';
import { el } from '../widgets/dom.ts';
import { LongList } from '../widgets/long-list.ts';
import { say, words } from '../words/index.ts';
import { card, type Panel } from './panel.ts';
import { kindBadge, placeTag, titleOf, toneOf } from './pieces.ts';

/** `parting` is the first step that differs from the other run's, in a trace that has two. */
export function steps(recording: Recording, navigation: Navigation, parting: number): Panel {
  const { run } = recording;
  let moment: Moment;
  const list = new LongList({
    label: words.steps,
    choose: (index, isClick) => navigation[isClick ? 'jump' : 'go'](moment.addressAt(index)),
  });

  function render(index: number): HTMLElement {
    const step = moment.path[index] ?? recording.end;
    const count = recording.droppedBetween(moment.path[index - 1] ?? NONE, step);
    const mark = count > 0 ? say(words.dropped, { count }) : step === parting && words.partHere;
    return el(
      'div',
      {
        class: run.steps.builtin[step] ? 'line builtin' : 'line',
        'data-tone': toneOf(recording, step),
        'data-mark': mark && (count > 0 ? 'gap' : 'parting'),
        'aria-selected': `${index === moment.index}`,
        title: mark,
      },
      el('span', 'step-number', step === recording.end ? '' : recording.label(step)),
      el('span', 'kind', kindBadge(recording, step)),
      el('code', {}, titleOf(recording, step)),
      recording.thread(step) > 0 && el('span', 'thread', run.threads[recording.thread(step)].name),
      placeTag(recording, recording.placeOf(step)),
    );
  }

  return {
    element: card('steps', words.steps, [list.element]),
    show(shown) {
      moment = shown;
      // A built-in step's label has a point and more digits.
      list.alignNumbers(recording.own.length * (moment.folded ? 1 : 100));
      list.show({
        length: moment.path.length + 1,
        current: moment.index,
        stateOf: (index) => [index === moment.index],
        render,
      });
    },
  };
}
