import type { Address, Navigation } from '../address.ts';
import type { StepRef, ThreadRef } from '../format.ts';

import type { Moment } from '../model/moment.ts';
import { NONE, type Recording } from '../model/recording.ts';
import { clamp, firstWhere } from '../model/search.ts';
import type { Panel } from '../panels/panel.ts';
import { titleOf } from '../panels/pieces.ts';
import { iconButton, switcher } from '../widgets/controls.ts';
import { el, fill, svg } from '../widgets/dom.ts';
import { duration, say, words } from '../words/index.ts';
import { orderAxis, timeAxis, Viewport } from './axis.ts';
import { backdrop, cursor, type Scene } from './drawing.ts';

export const ZOOM_STEP = 2;
const WHEEL_PIXELS_TO_DOUBLE = 150;

/** The long task after the moment, or else the first. */
export function nextLongTask(moment: Moment): Address {
  const { longTasks } = moment.recording;
  const next = longTasks.find(({ worst }) => worst > moment.step) ?? longTasks[0];
  return next ? moment.addressOf(next.worst) : {};
}

export class Timeline implements Panel {
  readonly element: HTMLElement;
  readonly tools: HTMLElement;
  readonly #recording: Recording;
  readonly #navigation: Navigation;
  readonly #parting: StepRef;
  readonly #backdrop = svg('svg');
  readonly #cursor = svg('svg', 'cursor');
  readonly #plot: HTMLElement;
  readonly #axes = switcher(words.axis, { order: words.byOrder, time: words.byTime }, (axis) => {
    this.#axis = axis;
    this.#arrange();
  });
  #axis = 'order';
  #moment!: Moment;
  #scene?: Scene;
  #size = { width: 0, lane: 0 };

  constructor(recording: Recording, navigation: Navigation, parting: StepRef) {
    const { threads } = recording.run;
    this.#recording = recording;
    this.#navigation = navigation;
    this.#parting = parting;
    this.#plot = el(
      'div',
      {
        class: 'plot',
        role: 'img',
        'aria-label': say(words.lanes, { count: threads.length }),
        pointerdown: (event: PointerEvent) => {
          if (event.button !== 0) return;
          this.#plot.setPointerCapture(event.pointerId);
          this.#point(event);
        },
        pointermove: (event: PointerEvent) => this.#point(event),
        wheel: (event: WheelEvent) => this.#turnWheel(event),
      },
      this.#backdrop,
      this.#cursor,
    );
    const names = threads.map(({ name }) => el('li', { title: name }, name));
    this.element = el(
      'div',
      { class: 'timeline', role: 'group', tabindex: 0, 'aria-label': words.timeline },
      el('ol', 'lane-names', ...names),
      this.#plot,
    );
    const count = recording.longTasks.length;
    const click = () => navigation.jump(nextLongTask(this.#moment));
    this.tools = el(
      'div',
      'timeline-tools',
      count > 0 &&
        el(
          'button',
          { class: 'badge', 'data-tone': 'failed', click },
          say(words.longTasks, { count }),
        ),
      this.#axes.element,
      iconButton('zoomOut', words.zoomOut, () => this.zoom(1 / ZOOM_STEP)),
      iconButton('zoomIn', words.zoomIn, () => this.zoom(ZOOM_STEP)),
      iconButton('fit', words.fit, () => this.#arrange()),
    );
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: contentRect.width, lane: contentRect.height / (threads.length + 1) };
      this.#revealLane(recording.thread(this.#moment.step));
      this.#draw();
    }).observe(this.#plot);
  }

  show(moment: Moment): void {
    const hasNewPath = moment.path !== this.#moment?.path;
    const thread = this.#recording.thread(moment.step);
    if (!hasNewPath && thread !== this.#recording.thread(this.#moment.step))
      this.#revealLane(thread);
    this.#moment = moment;
    if (hasNewPath) this.#arrange();
    else if (this.#follow()) this.#draw();
    else this.#drawCursor();
  }

  /** About the current step. */
  zoom(factor: number): void {
    const { viewport } = this.#scene!;
    this.#follow();
    viewport.zoom(factor, clamp(viewport.fractionOf(viewport.axis.begin(this.#moment.step)), 0, 1));
    this.#draw();
  }

  /** Brings the current step into sight, and says whether that moved anything. */
  #follow(): boolean {
    const { viewport } = this.#scene!;
    const { step } = this.#moment;
    const [begin, end] = [viewport.axis.begin(step), viewport.axis.end(step)];
    if (viewport.fractionOf(end) > 0 && viewport.fractionOf(begin) < 1) return false;
    const { from } = viewport;
    viewport.place(begin, 0.3);
    return viewport.from !== from;
  }

  #revealLane(thread: ThreadRef): void {
    const { lane } = this.#size;
    queueMicrotask(() => {
      const { scrollTop, clientHeight } = this.element;
      this.element.scrollTop = clamp(scrollTop, (thread + 2) * lane - clientHeight, thread * lane);
    });
  }

  #arrange(): void {
    const recording = this.#recording;
    const { path } = this.#moment;
    const lanes = recording.run.threads.map((): StepRef[] => []);
    const messages: Scene['messages'] = [];
    for (const step of path) {
      lanes[recording.thread(step)].push(step);
      const cause = this.#moment.causeOf(step);
      if (cause !== NONE && recording.thread(cause) !== recording.thread(step)) {
        messages.push([cause, step]);
      }
    }
    const axis = this.#axis === 'time' ? timeAxis(recording) : orderAxis(recording, path);
    const viewport = new Viewport(axis);
    this.#scene = { recording, lanes, messages, viewport, parting: this.#parting, ...this.#size };
    this.#axes.show(this.#axis);
    this.#draw();
  }

  #draw(): void {
    if (!this.#scene || this.#size.width === 0) return;
    fill(this.#backdrop, ...backdrop(Object.assign(this.#scene, this.#size)));
    this.#drawCursor();
  }

  #drawCursor(): void {
    const { step } = this.#moment;
    if (this.#size.width > 0)
      fill(this.#cursor, ...cursor(this.#scene!, step, this.#moment.causeOf(step)));
  }

  /** Where the pointer is, in widths of the plot and in lanes. */
  #locate({ clientX, clientY }: MouseEvent): [number, number] {
    const { left, top } = this.#plot.getBoundingClientRect();
    const { width, lane } = this.#size;
    return [clamp((clientX - left) / width, 0, 1), Math.floor((clientY - top) / lane) - 1];
  }

  /** The nearest step in the pointer's lane. Above the lanes, the nearest of any thread. */
  #stepAt(event: MouseEvent): StepRef | undefined {
    const { lanes, viewport } = this.#scene!;
    const { axis } = viewport;
    const [fraction, thread] = this.#locate(event);
    const steps = lanes[thread] ?? this.#moment.path;
    const position = viewport.positionAt(fraction);
    const after = firstWhere(steps.length, (index) => axis.begin(steps[index]) > position);
    const [earlier, later] = [steps[after - 1], steps[after]];
    if (earlier === undefined || later === undefined) return earlier ?? later;
    return position - axis.end(earlier) <= axis.begin(later) - position ? earlier : later;
  }

  #point(event: PointerEvent): void {
    const step = this.#stepAt(event);
    if (step === undefined) return;
    const recording = this.#recording;
    const ran = duration(recording.run.steps.ran[step]);
    this.#plot.title = `${recording.label(step)} · ${titleOf(recording, step)} · ${ran}`;
    if (this.#plot.hasPointerCapture(event.pointerId) && step !== this.#moment.step) {
      this.#navigation.go(this.#moment.addressOf(step));
    }
  }

  #turnWheel(event: WheelEvent): void {
    const { viewport } = this.#scene!;
    if (event.ctrlKey) {
      viewport.zoom(2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE), this.#locate(event)[0]);
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY) || event.shiftKey) {
      viewport.place(viewport.positionAt((event.deltaX || event.deltaY) / this.#size.width), 0);
    } else {
      return;
    }
    event.preventDefault();
    this.#draw();
  }
}
