import type { Recording } from '../model/recording.ts';
import { assign, el, fill, svg } from '../widgets/dom.ts';
import { wordFor, words } from '../words/index.ts';
import { card, type Panel } from './panel.ts';

const NODE_PHASES = ['timers', 'pending', 'poll', 'check', 'close'];
// A page's loop takes one task from any source, and now and then renders a frame.
const PAGE_PHASES = [
  'task',
  'resize',
  'scroll',
  'media-queries',
  'animations',
  'frame-callbacks',
  'layout',
  'intersections',
  'paint',
  'idle',
];
const INNER = 46;
const OUTER = 64;
const LABELS = 72;
// In turns of the ring.
const ARROW_TIP = 0.014;
const SPACING = 0.006;

function pointAt(turn: number, radius: number): [number, number] {
  return [radius * Math.sin(2 * Math.PI * turn), -radius * Math.cos(2 * Math.PI * turn)];
}

/** A band of the ring that points the way round. */
function arrowBetween(from: number, to: number): string {
  const middle = (INNER + OUTER) / 2;
  return `M${pointAt(from, OUTER)}A${OUTER} ${OUTER} 0 0 1 ${pointAt(to, OUTER)}
    L${pointAt(to + ARROW_TIP, middle)}L${pointAt(to, INNER)}
    A${INNER} ${INNER} 0 0 0 ${pointAt(from, INNER)}L${pointAt(from + ARROW_TIP, middle)}z`;
}

function segment(phase: string, index: number, phases: string[], lit: string): SVGElement {
  const turn = index / phases.length;
  const half = 0.5 / phases.length - SPACING;
  const [x, y] = pointAt(turn, LABELS);
  const isUpright = Math.abs(x) < 1;
  return svg(
    'g',
    { class: phase === lit ? 'segment lit' : 'segment', 'data-phase': phase },
    svg('path', { d: arrowBetween(turn - half, turn + half) }),
    svg(
      'text',
      {
        x,
        y: y * (isUpright ? 1.08 : 1.06),
        'text-anchor': isUpright ? 'middle' : x > 0 ? 'start' : 'end',
      },
      wordFor(words.phases, phase, words.task),
    ),
  );
}

/** Where in its turn the loop is. */
export function ring(recording: Recording): Panel {
  const { steps, strings, threads } = recording.run;
  const drawing = svg('svg', { 'aria-hidden': true });
  const caption = el('p', 'caption');
  return {
    element: card('ring', words.loop, [drawing, caption]),
    show({ step, isEnd }) {
      const isPage = threads[recording.thread(step)].loop === 'browser';
      const kind = recording.kind(step);
      const phase = strings[steps.phase[step]] ?? '';
      const lit = isPage && !isEnd && !PAGE_PHASES.includes(phase) ? 'task' : phase;
      const phases = isPage ? PAGE_PHASES : NODE_PHASES;
      const isJob = kind === 'tick' || kind === 'microtask';
      const phaseName = wordFor(words.phases, phase);
      const kindName = wordFor(words.kinds, kind);
      // A page's longer labels need more room at the sides.
      assign(drawing, {
        'data-tone': kind,
        viewBox: isPage ? '-146 -88 292 176' : '-124 -88 248 168',
      });
      fill(
        drawing,
        ...phases.map((each, index) => segment(each, index, phases, lit)),
        svg('circle', { class: isJob ? 'core draining' : 'core', r: INNER - 7 }),
        svg('text', { class: 'core-kind', y: isEnd ? 0 : -6 }, kindName),
        svg('text', { class: 'core-phase', y: 10 }, phaseName),
      );
      const note = isJob ? words.drains : wordFor(words.phaseNotes, phase, '');
      fill(
        caption,
        ...(isEnd ? [words.stopped] : [el('b', {}, isJob ? kindName : phaseName), ': ', note]),
      );
    },
  };
}
