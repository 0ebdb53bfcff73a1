import type { Navigation } from '../address.ts';
import type { StepRef } from '../format.ts';
import { type Cause, causesOf } from '../model/causes.ts';
import type { Moment } from '../model/moment.ts';
import { NONE, type Recording } from '../model/recording.ts';
import { type Child, el, fill } from '../widgets/dom.ts';
import { phrase, say, words } from '../words/index.ts';
import { card, type Panel, scroller } from './panel.ts';
import { callOf, link, placeTag, settling, titleOf, toneOf } from './pieces.ts';

/** From what is shown back to the start of the program. */
export function causes(recording: Recording, navigation: Navigation): Panel {
  const { run, lines } = recording;
  const body = scroller(words.causes);

  const nameOf = (step: StepRef): Child[] => [
    step !== recording.end && el('span', 'step-number', recording.label(step)),
    el('code', {}, titleOf(recording, step)),
  ];
  const item = (tone: string, head: Child[], ...detail: Child[]) =>
    el('li', { 'data-tone': tone }, el('div', 'who', ...head), el('div', 'how', ...detail));
  const threadOf = (step: StepRef) =>
    run.threads.length > 1 &&
    step !== recording.end &&
    el('span', 'thread', run.threads[recording.thread(step)].name);

  function itemsOf(moment: Moment, { step, task, times, skipped }: Cause): Child[] {
    const call = phrase(words.calledWith, { call: callOf(moment, task) });
    const head =
      step === NONE
        ? [run.gaps.length > 0 ? words.unknownStep : words.outside]
        : [
            link(navigation, moment.addressOf(step), ...nameOf(step)),
            times > 1 && el('span', 'badge', say(words.times, { count: times })),
            threadOf(step),
          ];
    return [
      skipped > 0 && item('idle', [say(words.skipped, { count: skipped })]),
      item(
        recording.kind(step),
        head,
        el('p', {}, ...call),
        el('p', {}, ...settling(navigation, moment, step)),
      ),
    ];
  }

  return {
    element: card('causes', words.causes, [body]),
    show(moment) {
      const { step, line } = moment;
      const tone = toneOf(recording, step);
      const place = placeTag(recording, run.output.place[lines.writes[line]]);
      fill(
        body,
        el(
          'ol',
          {},
          line !== NONE &&
            item(
              tone,
              [el('samp', {}, lines.texts[line])],
              ...(place ? phrase(words.printedAt, { place }) : []),
            ),
          item(tone, [...nameOf(step), threadOf(step)], ...settling(navigation, moment, step)),
          ...causesOf(moment).flatMap((cause) => itemsOf(moment, cause)),
        ),
      );
    },
  };
}
