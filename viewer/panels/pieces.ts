// How steps, tasks and places are named, wherever they appear.
import type { Address, Navigation } from '../address.ts';
import type { End, PlaceRef, StepRef, TaskRef } from '../format.ts';
import { settlerOf } from '../model/causes.ts';
import type { Moment } from '../model/moment.ts';
import { NONE, type Recording } from '../model/recording.ts';
import { type Child, el } from '../widgets/dom.ts';
import { phrase, say, wordFor, words } from '../words/index.ts';

export const TOP_LEVEL = '(top level)';

// For these, the API that caused the step need not be the one that was given the function.
const LISTENERS = ['io', 'event', 'message'];

/** Most callbacks have no name, so the API that took one tells them apart. */
function namelessTitle(recording: Recording, step: StepRef): string {
  const { steps, tasks } = recording.run;
  const kind = recording.kind(step);
  if (LISTENERS.includes(kind)) return say(words.callback, { api: wordFor(words.kinds, kind) });
  const api = recording.api(steps.task[step]);
  const isCallback = tasks.builtin[steps.task[step]] === 0 && api !== 'await';
  return isCallback ? say(words.callback, { api }) : words.anonymous;
}

export function titleOf(recording: Recording, step: StepRef): string {
  const { steps, strings, end } = recording.run;
  if (step === recording.end) return endingOf(end);
  if (steps.name[step] !== 0) return wordFor(words.names, strings[steps.name[step]]);
  const isScript = recording.kind(step) === 'script';
  if (steps.place[step] !== NONE)
    return isScript ? words.names[TOP_LEVEL] : namelessTitle(recording, step);
  if (isScript) return words.start;
  if (recording.isPaint(step)) return words.phases.paint;
  return recording.api(steps.task[step]) || words.names['(built-in)'];
}

export function endingOf(end: End, wordings = words.endings): string {
  const values = { code: end.exitCode, message: end.message ?? '' };
  return say(wordFor(wordings, end.reason), values);
}

/** Picks the colour of a step, or of the way in which the run ended. */
export function toneOf(recording: Recording, step: StepRef): string {
  if (step !== recording.end) return recording.kind(step);
  const { reason, exitCode } = recording.run.end;
  if (reason === 'limit' || reason === 'signal') return 'stopped';
  return reason === 'exit' && exitCode === 0 ? 'passed' : 'failed';
}

export function endingBadge(recording: Recording): HTMLElement {
  const tone = toneOf(recording, recording.end);
  return el('span', { class: 'badge', 'data-tone': tone }, endingOf(recording.run.end));
}

export function kindBadge(recording: Recording, step: StepRef): HTMLElement {
  const attributes = { class: 'badge', 'data-tone': toneOf(recording, step) };
  return el('span', attributes, wordFor(words.kinds, recording.kind(step)));
}

/** In a program of one file, the line alone says where. */
export function placeTag(recording: Recording, place: PlaceRef | undefined = NONE): Child {
  if (place === NONE) return false;
  const { sources, places } = recording.run;
  const line = `${places.line[place]}`;
  if (sources.length === 1) return el('span', 'place', say(words.line, { line }));
  const attributes = { class: 'place', title: sources[places.source[place]].name };
  return el('span', attributes, el('span', 'file', recording.file(place)), `:${line}`);
}

/** The API that made a task, and the line that called it. */
export function callOf(moment: Moment, task: TaskRef): Child {
  const { recording } = moment;
  const place = placeTag(recording, recording.run.tasks.from[task]);
  const api = moment.hidesJob(task) ? words.aBuiltin : el('code', {}, recording.api(task));
  return place ? el('span', {}, ...phrase(words.callAt, { api, place })) : api;
}

export function link(navigation: Navigation, to: Address, ...children: Child[]): HTMLElement {
  const click = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigation.jump(to);
  };
  return el('a', { href: navigation.hrefOf(to), click }, ...children);
}

export function stepLink(navigation: Navigation, moment: Moment, step: StepRef): HTMLElement {
  const text = say(words.stepLink, { label: moment.recording.label(step) });
  return link(navigation, moment.addressOf(step), text);
}

/** Says what settled the promise for which `step` waited, if it did wait. */
export function settling(navigation: Navigation, moment: Moment, step: StepRef): Child[] {
  const settler = settlerOf(moment.recording, step);
  if (moment.shows(settler)) {
    return phrase(words.settledIn, { step: stepLink(navigation, moment, settler) });
  }
  const task = moment.callBehind(settler);
  return task === NONE ? [] : phrase(words.settledBy, { call: callOf(moment, task) });
}
