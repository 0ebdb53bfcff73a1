import type { PlaceRef } from '../format.ts';
import { stackAfter } from '../model/beats.ts';
import type { Moment } from '../model/moment.ts';
import type { Recording } from '../model/recording.ts';
import { assign, el, fill } from '../widgets/dom.ts';
import { say, words } from '../words/index.ts';
import { card, type Panel, scroller } from './panel.ts';
import { placeTag, TOP_LEVEL, titleOf } from './pieces.ts';

const MOST_FRAMES = 40;

interface Frame {
  name: string;
  place: PlaceRef;
}

/** Outermost first. */
function framesOf({ recording, step, isEnd, beats, beat }: Moment): Frame[] {
  const { calls, steps, strings } = recording.run;
  if (isEnd || recording.isPaint(step)) return [];
  const own = { name: titleOf(recording, step), place: steps.place[step] };
  if (beats.length === 0) return [own];
  const called = stackAfter(beats, beat).map((row) => ({
    name: strings[calls.name[row]] || words.anonymous,
    place: calls.place[row],
  }));
  // A script is not a function, so no call puts it on the stack.
  const isScript = recording.kind(step) === 'script' || strings[steps.name[step]] === TOP_LEVEL;
  return isScript ? [own, ...called] : called;
}

export function stack(recording: Recording): Panel {
  const body = scroller(words.stack);
  const hint = recording.run.calls.step.length === 0 && el('p', 'caption', words.callsHint);
  return {
    element: card('stack', words.stack, [body, hint]),
    show(moment) {
      const frames = framesOf(moment).reverse();
      const count = frames.length - MOST_FRAMES;
      const items = frames
        .slice(0, MOST_FRAMES)
        .map(({ name, place }) => el('li', {}, el('code', {}, name), placeTag(recording, place)));
      assign(body, { 'data-tone': recording.kind(moment.step) });
      fill(
        body,
        frames.length === 0 ? el('p', 'empty', words.emptyStack) : el('ol', {}, ...items),
        count > 0 && el('p', 'caption', say(words.moreFrames, { count })),
      );
    },
  };
}
