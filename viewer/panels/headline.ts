import type { Navigation } from '../address.ts';

import type { Moment } from '../model/moment.ts';
import { NONE } from '../model/recording.ts';
import { assign, type Child, el, fill } from '../widgets/dom.ts';
import { duration, phrase, say, words } from '../words/index.ts';
import type { Panel } from './panel.ts';
import {
  callOf,
  endingOf,
  kindBadge,
  placeTag,
  settling,
  stepLink,
  titleOf,
  toneOf,
} from './pieces.ts';

const LONGEST_QUOTE = 80;

function beatSentence({ recording: { run }, beats, beat }: Moment): Child[] {
  const { type, row } = beats[beat];
  if (type === 'print') {
    const text = run.output.text[row].trim().split('\n', 1)[0].slice(0, LONGEST_QUOTE);
    return phrase(words.print, { text: el('code', {}, text) });
  }
  const name = run.strings[run.calls.name[row]] || words.anonymous;
  return phrase(words[type], { name: el('code', {}, name) });
}

function causeSentences(moment: Moment, navigation: Navigation): Child[] {
  const { recording, step } = moment;
  if (moment.isEnd) return [endingOf(recording.run.end, words.endingsInFull)];
  const task = moment.callBehind();
  if (recording.isPaint(step)) return [words.paints];
  if (task === NONE) {
    if (recording.kind(step) !== 'script') return [words.noCause];
    return [recording.placeOf(step) === NONE ? words.starts : words.scriptRuns];
  }
  const cause = moment.causeOf();
  const call = callOf(moment, task);
  const asked = moment.shows(cause)
    ? phrase(words.askedBy, { step: stepLink(navigation, moment, cause), call })
    : phrase(words.asked, { call });
  return [...asked, ' ', ...settling(navigation, moment, step)];
}

function warningsOf({ recording, step, path, index }: Moment): Child[] {
  const { thread } = recording.run.steps;
  const long = recording.longTasks.find(
    ({ first, last }) => first <= step && step <= last && thread[first] === thread[step],
  );
  const count = recording.droppedBetween(path[index - 1] ?? NONE, step);
  const badge = (tone: string, text: string) =>
    el('span', { class: 'badge', 'data-tone': tone }, text);
  return [
    long && badge('failed', say(words.longTask, { time: duration(long.ran) })),
    count > 0 && badge('stopped', say(words.dropped, { count })),
  ];
}

function figuresOf({ recording, step, isEnd }: Moment): Child[] {
  const { steps } = recording.run;
  const figure = (name: string, micros: number, digits?: number) =>
    el('div', {}, el('dt', {}, name), el('dd', {}, duration(micros, digits)));
  return [
    figure(words.at, recording.start(step), 4),
    !isEnd && steps.task[step] !== NONE && figure(words.waited, steps.waited[step]),
    !isEnd && figure(words.ran, steps.ran[step]),
  ];
}

/** Says in a sentence what runs and why. */
export function headline(navigation: Navigation): Panel {
  const number = el('div', 'number');
  const title = el('div', 'title');
  const sentence = el('p', 'sentence');
  const figures = el('dl', 'figures');
  const story = el(
    'div',
    { class: 'story', 'aria-live': 'polite', 'aria-atomic': true },
    title,
    sentence,
  );
  const element = el('div', 'headline', number, story, figures);
  return {
    element,
    show(moment) {
      const { recording, step, isEnd } = moment;
      const { steps, threads, end } = recording.run;
      assign(element, { 'data-tone': toneOf(recording, step) });
      fill(
        number,
        !isEnd && el('small', {}, words.step),
        isEnd ? words.end : recording.label(step),
      );
      fill(
        title,
        !isEnd && kindBadge(recording, step),
        el('strong', {}, titleOf(recording, step)),
        placeTag(recording, isEnd ? end.place : steps.place[step]),
        threads.length > 1 &&
          !isEnd &&
          el('span', 'badge thread', threads[steps.thread[step]].name),
        ...warningsOf(moment),
      );
      fill(
        sentence,
        ...(moment.beat > 0 ? [] : [...causeSentences(moment, navigation), ' ']),
        ...(moment.beat === NONE ? [] : beatSentence(moment)),
      );
      fill(figures, ...figuresOf(moment));
    },
  };
}
