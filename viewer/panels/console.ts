import type { Navigation } from '../address.ts';
import type { Moment } from '../model/moment.ts';
import { NONE, type Recording } from '../model/recording.ts';
import { countBelow } from '../model/search.ts';
import { checkbox } from '../widgets/controls.ts';
import { el, fill } from '../widgets/dom.ts';
import { LongList } from '../widgets/long-list.ts';
import { words } from '../words/index.ts';
import { card, type Panel } from './panel.ts';

export function consolePanel(recording: Recording, navigation: Navigation): Panel {
  const { lines, run } = recording;
  let moment: Moment;
  const list = new LongList({
    label: words.console,
    choose: (line, isClick) =>
      navigation[isClick ? 'jump' : 'go'](
        moment.addressOf(lines.steps[line], { line: `${line + 1}` }),
      ),
  });
  const later = checkbox(words.hideLater, (hide) =>
    navigation.go({ later: hide ? 'hide' : undefined }),
  );
  const note = el('p', 'empty');
  list.alignNumbers(recording.own.length);
  return {
    element: card('console', words.console, [note, list.element], later.element),
    show(shown) {
      moment = shown;
      const printed = countBelow(lines.writes, moment.written);
      const length = moment.hidesLater ? printed : lines.texts.length;
      later.input.checked = moment.hidesLater;
      fill(note, length === 0 && words.nothingPrinted);
      list.element.hidden = length === 0;
      // An error's first line says more than the end of its stack.
      const latest = countBelow(lines.writes, lines.writes[printed - 1]);
      const whenOf = (line: number) =>
        line >= printed ? 'later' : lines.steps[line] === moment.step ? 'now' : 'earlier';
      list.show({
        length,
        current: moment.line !== NONE ? moment.line : printed > 0 ? latest : NONE,
        stateOf: (line) => [whenOf(line), line === moment.line],
        render: (line) =>
          el(
            'div',
            {
              class: `line ${whenOf(line)}`,
              'data-tone': recording.kind(lines.steps[line]),
              'data-stream': run.output.stream[lines.writes[line]],
              'aria-selected': `${line === moment.line}`,
            },
            el('span', 'step-number', recording.label(lines.steps[line])),
            el('samp', {}, lines.texts[line]),
          ),
      });
    },
  };
}
