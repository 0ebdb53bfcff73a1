// The two arrangements of the panels: one run in full, and two side by side.
import { type Address, atStep, type Navigation } from './address.ts';
import type { StepRef } from './format.ts';
import { Moment } from './model/moment.ts';
import { NONE, type Recording } from './model/recording.ts';
import { causes } from './panels/causes.ts';
import { changes } from './panels/changes.ts';
import { consolePanel } from './panels/console.ts';
import { headline } from './panels/headline.ts';
import type { Panel } from './panels/panel.ts';
import { endingBadge, link } from './panels/pieces.ts';
import { queues } from './panels/queues.ts';
import { ring } from './panels/ring.ts';
import { source } from './panels/source.ts';
import { stack } from './panels/stack.ts';
import { steps } from './panels/steps.ts';
import { Timeline } from './timeline/timeline.ts';
import { el } from './widgets/dom.ts';
import { phrase, say, words } from './words/index.ts';

export interface View {
  element: HTMLElement;
  timeline?: Timeline;
  /** Returns the moment that the header and the transport follow. */
  show(address: Address): Moment;
}

/** Panels that show one moment together. */
function group(name: string, ...panels: Panel[]): Panel {
  return {
    element: el('div', name, ...panels.map(({ element }) => element)),
    show(moment) {
      for (const panel of panels) panel.show(moment);
    },
  };
}

function partingIn(recording: Recording, shared: number | undefined): StepRef {
  return shared === undefined ? NONE : (recording.own[shared] ?? recording.end);
}

/** `shared` is how many steps the run has in common with the other, if there is one. */
export function oneRun(recording: Recording, navigation: Navigation, shared?: number): View {
  const parting = partingIn(recording, shared);
  const timeline = new Timeline(recording, navigation, parting);
  const frames = recording.run.changes.step.length > 0 ? [changes(recording, navigation)] : [];
  const panels = group(
    'one-run',
    headline(navigation),
    group(
      'column program',
      source(recording),
      group('pair', consolePanel(recording, navigation), ...frames),
    ),
    group('column machine', group('pair', ring(recording), stack(recording)), queues(recording)),
    group('column history', steps(recording, navigation, parting), causes(recording, navigation)),
  );
  return {
    element: el('main', {}, panels.element),
    timeline,
    show(address) {
      const moment = new Moment(recording, address, false);
      panels.show(moment);
      timeline.show(moment);
      return moment;
    },
  };
}

export function twoRuns(
  replay: Recording,
  natural: Recording,
  navigation: Navigation,
  shared: number,
): View {
  const sides = [replay, natural].map((recording) => {
    const { message } = recording.run.end;
    const name = recording === replay ? 'replay' : 'natural';
    const panels = group(
      `side ${name}`,
      headline(navigation),
      source(recording),
      steps(recording, navigation, partingIn(recording, shared)),
      group('column', causes(recording, navigation), consolePanel(recording, navigation)),
    );
    const ending = el('span', { class: 'message', title: message }, message);
    panels.element.prepend(
      el('div', 'side-head', el('h2', {}, words[name]), endingBadge(recording), ending),
    );
    return { recording, panels };
  });
  const longest = Math.max(replay.own.length, natural.own.length);
  const label = `${shared + 1}`;
  const step = link(navigation, atStep(label), say(words.stepLink, { label }));
  const summary =
    shared < longest ? phrase(words.part, { count: shared, step }) : [words.neverPart];
  return {
    element: el(
      'main',
      'two-runs',
      el('p', 'parting', ...summary),
      ...sides.map(({ panels }) => panels.element),
    ),
    show(address) {
      const moments = sides.map(({ recording, panels }) => {
        const moment = new Moment(recording, address, true);
        panels.show(moment);
        return moment;
      });
      return moments.find(({ path }) => path.length === longest)!;
    },
  };
}
