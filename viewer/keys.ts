import type { Address } from './address.ts';

import type { Moment } from './model/moment.ts';
import { NONE } from './model/recording.ts';
import { countBelow } from './model/search.ts';
import { nextLongTask, type Timeline, ZOOM_STEP } from './timeline/timeline.ts';
import type { Transport } from './transport.ts';
import { el } from './widgets/dom.ts';
import type { Words } from './words/english.ts';
import { wordFor, words } from './words/index.ts';

export interface Controls {
  transport: Transport;
  timeline?: Timeline;
  help: HTMLDialogElement;
}

type Action = (controls: Controls) => void;

const move =
  (destination: (moment: Moment) => Address): Action =>
  ({ transport }) =>
    transport.move(destination);
const bySteps = (steps: number) => move((moment) => moment.addressAt(moment.index + steps));
const byTenths = (tenths: number) =>
  move((moment) => moment.addressAt(moment.index + tenths * Math.ceil(moment.path.length / 10)));

function outputLine(moment: Moment, direction: 1 | -1): Address {
  const { steps } = moment.recording.lines;
  const firstOfStep = countBelow(steps, moment.step);
  const line =
    moment.line !== NONE ? moment.line + direction : firstOfStep + Math.min(direction, 0);
  return line in steps ? moment.addressOf(steps[line], { line: `${line + 1}` }) : {};
}

function cause(moment: Moment): Address {
  const by = moment.causeOf();
  return by === NONE ? {} : moment.addressOf(by);
}

/** Folding from a built-in step goes on to the next step that stays. */
export function toggleBuiltins({ recording, step, folded }: Moment): Address {
  if (folded) return { builtins: 'show' };
  const stays = recording.own[countBelow(recording.own, step)] ?? recording.end;
  return { builtins: undefined, step: recording.label(stays) };
}

const SHORTCUTS: Record<keyof Words['keys'], Record<string, Action>> = {
  move: {
    ArrowLeft: move((moment) => moment.previous()),
    ArrowRight: move((moment) => moment.next()),
  },
  wholeStep: { 'Shift+ArrowLeft': bySteps(-1), 'Shift+ArrowRight': bySteps(1) },
  leap: { '[': byTenths(-1), ']': byTenths(1) },
  ends: { Home: bySteps(-Infinity), End: bySteps(Infinity) },
  play: { ' ': ({ transport }) => transport.togglePlay() },
  output: {
    P: move((moment) => outputLine(moment, -1)),
    N: move((moment) => outputLine(moment, 1)),
  },
  cause: { C: move(cause) },
  longTask: { L: move(nextLongTask) },
  builtins: { B: move(toggleBuiltins) },
  zoom: {
    '-': ({ timeline }) => timeline?.zoom(1 / ZOOM_STEP),
    '+': ({ timeline }) => timeline?.zoom(ZOOM_STEP),
  },
  help: { '?': ({ help }) => help.showModal() },
};

// A presenter's remote sends the page keys.
const ALIASES: Record<string, string> = { PageUp: 'ArrowLeft', PageDown: 'ArrowRight', '=': '+' };
const ACTIONS = new Map(Object.values(SHORTCUTS).flatMap((actions) => Object.entries(actions)));

export function pressKey(event: KeyboardEvent, controls: Controls): void {
  // Spanish keyboards type brackets with AltGr, which Windows reports as Ctrl and Alt.
  const isModified = (event.ctrlKey || event.altKey) && !event.getModifierState('AltGraph');
  if (isModified || event.metaKey || controls.help.open) return;
  const key = ALIASES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  // Space belongs to the control that has the focus.
  if (key === ' ' && (event.target as Element).matches('button, select, [type=checkbox]')) return;
  const action = (event.shiftKey && ACTIONS.get(`Shift+${key}`)) || ACTIONS.get(key);
  if (!action) return;
  event.preventDefault();
  action(controls);
}

export function helpDialog(): HTMLDialogElement {
  const cap = (key: string) =>
    el(
      'kbd',
      {},
      key.replace(/\w+| /g, (name) => wordFor(words.keyCaps, name)),
    );
  const rows = Object.entries(SHORTCUTS).flatMap(([name, actions]) => [
    el('dt', {}, ...Object.keys(actions).map(cap)),
    el('dd', {}, words.keys[name as keyof Words['keys']]),
  ]);
  return el(
    'dialog',
    { 'aria-label': words.help, closedby: 'any' },
    el('h2', {}, words.help),
    el('dl', {}, ...rows),
    el('form', { method: 'dialog' }, el('button', {}, words.close)),
  );
}
