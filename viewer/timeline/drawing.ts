// The timeline's shapes. Their number depends on its width, however many steps there are.
import type { StepRef, ThreadRef } from '../format.ts';
import type { Recording } from '../model/recording.ts';
import { clamp, firstWhere } from '../model/search.ts';
import { titleOf } from '../panels/pieces.ts';
import { svg } from '../widgets/dom.ts';
import type { Viewport } from './axis.ts';

// In pixels.
const THINNEST = 2;
const SPACE_BETWEEN_ARROWS = 24;
const SPACE_BETWEEN_MARKS = 56;
const OUT_OF_SIGHT = 10_000;

export interface Scene {
  recording: Recording;
  /** The shown steps of each thread. */
  lanes: StepRef[][];
  /** Each message between threads: the step that sent it and the one that it brought. */
  messages: [StepRef, StepRef][];
  parting: StepRef;
  viewport: Viewport;
  width: number;
  /** The height of a lane. The ruler, above them, has the same. */
  lane: number;
}

function xOf({ viewport, width }: Scene, position: number): number {
  return clamp(viewport.fractionOf(position) * width, -OUT_OF_SIGHT, width + OUT_OF_SIGHT);
}

function edgesOf(scene: Scene, first: StepRef, last = first): [number, number] {
  const { axis } = scene.viewport;
  const left = Math.min(xOf(scene, axis.begin(first)), xOf(scene, axis.length) - THINNEST);
  return [left, Math.max(xOf(scene, axis.end(last)), left + THINNEST)];
}

const topOf = ({ lane }: Scene, thread: ThreadRef) => (thread + 1.18) * lane;
const heightOf = ({ lane }: Scene) => 0.64 * lane;
const bottomOf = ({ lane, lanes }: Scene) => (lanes.length + 1) * lane;

function box(scene: Scene, step: StepRef, [left, right]: [number, number]) {
  const gap = right - left > 6 ? 1 : 0;
  const y = topOf(scene, scene.recording.thread(step));
  return { x: left + gap, y, width: right - left - 2 * gap, height: heightOf(scene), rx: 3 * gap };
}

function labelled(scene: Scene, step: StepRef, edges: [number, number]): SVGElement {
  const { recording, lane } = scene;
  const shape = box(scene, step, edges);
  const x = Math.max(shape.x, 0) + 0.2 * lane;
  const letters = Math.floor((Math.min(edges[1], scene.width) - x) / (0.235 * lane)) - 1;
  const title = titleOf(recording, step);
  return svg(
    'g',
    { class: 'block', 'data-tone': recording.kind(step) },
    svg('rect', shape),
    letters >= Math.min(title.length, 5) &&
      svg(
        'text',
        { x, y: shape.y + shape.height / 2 },
        title.length > letters ? `${title.slice(0, letters)}…` : title,
      ),
  );
}

function laneShapes(scene: Scene, steps: StepRef[], thread: ThreadRef): SVGElement {
  const { recording, viewport, width } = scene;
  const { axis } = viewport;
  const blocks: SVGElement[] = [];
  const slivers = new Map<string, string>();
  const firstPast = (x: number) => {
    const position = viewport.positionAt(x / width);
    return firstWhere(steps.length, (index) => axis.end(steps[index]) >= position);
  };
  for (let index = firstPast(0); index < steps.length; ) {
    const step = steps[index];
    const [left, right] = edgesOf(scene, step);
    if (left > width) break;
    if (right - left > 4 * THINNEST) {
      blocks.push(labelled(scene, step, [left, right]));
    } else {
      const kind = recording.kind(step);
      const outline = `M${left.toFixed(1)} ${topOf(scene, thread)}H${right.toFixed(1)}v${heightOf(scene)}H${left.toFixed(1)}z`;
      slivers.set(kind, (slivers.get(kind) ?? '') + outline);
    }
    index = Math.max(index + 1, firstPast(right));
  }
  const paths = [...slivers].map(([kind, d]) =>
    svg('path', { class: 'slivers', 'data-tone': kind, d }),
  );
  const track = { class: 'track', y: topOf(scene, thread), width, height: heightOf(scene), rx: 3 };
  return svg('g', 'lane', svg('rect', track), ...blocks, ...paths);
}

function longTaskShapes(scene: Scene): SVGElement[] {
  const reached: number[] = [];
  return scene.recording.longTasks.flatMap(({ first, last }) => {
    const thread = scene.recording.thread(first);
    const [left, right] = edgesOf(scene, first, last);
    if (right < (reached[thread] ?? 0) || left > scene.width) return [];
    reached[thread] = right + THINNEST;
    const { x, y, width } = box(scene, first, [left, right]);
    const flag = `M${x} ${y - 1}h${width}v${0.4 * scene.lane}l${-0.28 * scene.lane} ${-0.28 * scene.lane}H${x}z`;
    return svg('path', { class: 'long-task', d: flag });
  });
}

/** It leaves near the end of one step and arrives near the beginning of the other. */
function arrow(scene: Scene, from: StepRef, to: StepRef, name: string): SVGElement {
  const [tail, head] = [from, to].map((step) => box(scene, step, edgesOf(scene, step)));
  const inset = ({ width }: typeof tail) => Math.min(width / 2, 0.5 * scene.lane);
  const x2 = head.x + inset(head);
  const x1 = Math.min(tail.x + tail.width - inset(tail), x2);
  const y1 = head.y > tail.y ? tail.y + tail.height : tail.y;
  const y2 = head.y < tail.y ? head.y + head.height : head.y;
  // Within a lane it arches above the steps.
  const [leaving, arriving] = y1 === y2 ? [-0.55, -0.55] : y1 < y2 ? [0.2, -0.35] : [-0.2, 0.35];
  const bend = (x: number, y: number, lanes: number) => `${x} ${y + lanes * scene.lane}`;
  const side = Math.sign(arriving);
  return svg(
    'g',
    `arrow ${name}`,
    svg('path', {
      class: 'shaft',
      d: `M${x1} ${y1}C${bend(x1, y1, leaving)} ${bend(x2, y2, arriving)} ${x2} ${y2}`,
    }),
    svg('path', { d: `M${x2} ${y2 - 3 * side}l-4 ${7 * side}h8z` }),
  );
}

function messageShapes(scene: Scene): SVGElement[] {
  const { recording, messages, viewport, width } = scene;
  const { axis } = viewport;
  const shapes: SVGElement[] = [];
  // The last position that an arrow into each thread has taken.
  const taken: number[] = [];
  const space = (viewport.span * SPACE_BETWEEN_ARROWS) / width;
  const first = firstWhere(
    messages.length,
    (index) => axis.end(messages[index][1]) >= viewport.from,
  );
  for (let index = first; index < messages.length; index++) {
    const [from, to] = messages[index];
    const position = axis.begin(to);
    if (position > viewport.positionAt(1)) break;
    if (position < (taken[recording.thread(to)] ?? 0)) continue;
    taken[recording.thread(to)] = position + space;
    shapes.push(arrow(scene, from, to, 'message'));
  }
  return shapes;
}

function divider(
  scene: Scene,
  step: StepRef,
  name: string,
  top: number,
  bottom: number,
): SVGElement {
  const [x] = edgesOf(scene, step);
  return svg('path', { class: name, d: `M${x} ${top}V${bottom}` });
}

/** Everything that stays put while the viewport does. */
export function backdrop(scene: Scene): SVGElement[] {
  const { recording, viewport, width, lane, parting } = scene;
  const spacing = (viewport.span * SPACE_BETWEEN_MARKS) / width;
  const marks = viewport.axis.marks(viewport.from, viewport.positionAt(1), spacing);
  return [
    ...marks.map(([position, label]) => {
      const x = xOf(scene, position);
      const anchor = x < 20 ? 'start' : x > width - 20 ? 'end' : 'middle';
      return svg('text', { class: 'mark', x, y: 0.45 * lane, 'text-anchor': anchor }, label);
    }),
    ...scene.lanes.map((steps, thread) => laneShapes(scene, steps, thread)),
    ...longTaskShapes(scene),
    ...messageShapes(scene),
    ...recording.run.gaps.map(({ thread, before }) =>
      divider(scene, before, 'gap', (thread + 1) * lane, (thread + 2) * lane),
    ),
    ...(parting < 0 ? [] : [divider(scene, parting, 'parting', 0.6 * lane, bottomOf(scene))]),
  ];
}

/** The current step, with an arrow from its cause. */
export function cursor(scene: Scene, step: StepRef, cause: StepRef): SVGElement[] {
  if (step === scene.recording.end)
    return [divider(scene, step, 'needle', 0.6 * scene.lane, bottomOf(scene))];
  const [left, right] = edgesOf(scene, step);
  const outline = svg('rect', { class: 'needle', ...box(scene, step, [left - 1, right + 1]) });
  return cause < 0 ? [outline] : [outline, arrow(scene, cause, step, 'cause')];
}
