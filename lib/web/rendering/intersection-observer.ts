// `IntersectionObserver`. A frame finds the changes, and a task after it reports them.
// https://w3c.github.io/IntersectionObserver/

import { DOMException } from '../../internal/dom-exception.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { PERMIT, requireFunction, requirePermit } from '../checks.ts';
import { toElement } from '../dom/events.ts';
import { document, implOf, wrapperOf } from '../dom/jsdom.ts';
import type { ElementImpl, NodeImpl } from '../dom/types.ts';
import { boxOf } from '../layout/boxes.ts';
import { clientRect, portRect, type Rect, scrollersOf, toDomRect } from '../layout/geometry.ts';
import { callBack } from '../loop/calls.ts';
import { Source } from '../loop/native.ts';
import { queueTask } from '../loop/tasks.ts';
import { frameTime } from '../time.ts';
import { requestFrame } from './request.ts';

interface Options {
  root?: object | null;
  rootMargin?: string;
  threshold?: number | number[];
}

const NOWHERE: Rect = { left: 0, top: 0, width: 0, height: 0 };
/** The step of each observer that has targets. */
const updates = new Map<IntersectionObserver, [age: number, update: () => void]>();
let made = 0;

export const hasIntersectionObservers = (): boolean => updates.size > 0;

/** Rectangles that only touch have an empty overlap, which is not the same as none. */
function overlap(one: Rect | undefined, other: Rect): Rect | undefined {
  if (!one) return undefined;
  const [left, top] = [Math.max(one.left, other.left), Math.max(one.top, other.top)];
  const width = Math.min(one.left + one.width, other.left + other.width) - left;
  const height = Math.min(one.top + one.height, other.top + other.height) - top;
  return width < 0 || height < 0 ? undefined : { left, top, width, height };
}

function parseMargins(text: string): string[] {
  const parts = (text.trim() || '0px').split(/\s+/).map((part) => (part === '0' ? '0px' : part));
  if (parts.length > 4 || !parts.every((part) => /^-?[\d.]+(px|%)$/.test(part))) {
    throw new DOMException('rootMargin must be in pixels or percent.', 'SyntaxError');
  }
  const [top, right = top, bottom = top, left = right] = parts;
  return [top, right, bottom, left];
}

function grow({ left, top, width, height }: Rect, margins: string[]): Rect {
  const [up, right, down, back] = margins.map((margin, side) => {
    const unit = margin.endsWith('%') ? (side % 2 ? width : height) / 100 : 1;
    return Number.parseFloat(margin) * unit;
  });
  return {
    left: left - back,
    top: top - up,
    width: width + back + right,
    height: height + up + down,
  };
}

export class IntersectionObserverEntry {
  declare readonly isIntersecting: boolean;
  declare readonly intersectionRatio: number;

  constructor(permit: unknown, members: object) {
    requirePermit(permit);
    Object.assign(this, members);
  }
}

export class IntersectionObserver {
  #age = made++;
  #callback: Callback;
  #root: NodeImpl;
  #givenRoot: object | null;
  #margins: string[];
  #thresholds: readonly number[];
  /** How many thresholds each target had reached when it was last reported. */
  #targets = new Map<ElementImpl, number | undefined>();
  #entries: IntersectionObserverEntry[] = [];

  constructor(callback: unknown, options: Options | null = null) {
    requireFunction(callback, 'IntersectionObserver');
    const { root = null, rootMargin = '', threshold = 0 } = options ?? {};
    const thresholds = [threshold].flat().map(Number);
    if (!thresholds.every((each) => each >= 0 && each <= 1)) {
      throw new RangeError('Threshold values must be numbers between 0 and 1');
    }
    this.#callback = callback;
    this.#givenRoot = root;
    this.#root = root === null || implOf(root) === document ? document : toElement(root);
    this.#margins = parseMargins(`${rootMargin}`);
    this.#thresholds = Object.freeze(thresholds.length ? thresholds.sort((a, b) => a - b) : [0]);
  }

  get root(): object | null {
    return this.#givenRoot;
  }

  get rootMargin(): string {
    return this.#margins.join(' ');
  }

  get thresholds(): readonly number[] {
    return this.#thresholds;
  }

  observe(target: unknown): void {
    const element = toElement(target);
    if (this.#targets.has(element)) return;
    this.#targets.set(element, undefined);
    updates.set(this, [this.#age, () => this.#update()]);
    requestFrame();
  }

  unobserve(target: unknown): void {
    this.#targets.delete(toElement(target));
    if (this.#targets.size === 0) updates.delete(this);
  }

  disconnect(): void {
    this.#targets.clear();
    this.#entries = [];
    updates.delete(this);
  }

  takeRecords(): IntersectionObserverEntry[] {
    return this.#entries.splice(0);
  }

  #visiblePart(target: ElementImpl, rect: Rect, rootRect: Rect): Rect | undefined {
    if (!boxOf(target).isShown) return undefined;
    if (this.#root !== document && !this.#root.contains(target)) return undefined;
    let part: Rect | undefined = rect;
    for (const scroller of scrollersOf(target)) {
      if (scroller === document || scroller.contains(this.#root)) break;
      part = overlap(part, portRect(scroller));
    }
    return overlap(part, rootRect);
  }

  #update(): void {
    const rootRect = grow(portRect(this.#root), this.#margins);
    const waiting = this.#entries.length;
    for (const [target, reported] of this.#targets) {
      const rect = clientRect(target);
      const part = this.#visiblePart(target, rect, rootRect);
      const area = rect.width * rect.height;
      const ratio = part ? (area > 0 ? (part.width * part.height) / area : 1) : 0;
      const reached = part ? this.#thresholds.filter((each) => each <= ratio).length : 0;
      if (reached === reported) continue;
      this.#targets.set(target, reached);
      const members = {
        time: frameTime(),
        target: wrapperOf(target),
        rootBounds: toDomRect(rootRect),
        boundingClientRect: toDomRect(rect),
        intersectionRect: toDomRect(part ?? NOWHERE),
        intersectionRatio: ratio,
        isIntersecting: reached > 0,
      };
      this.#entries.push(new IntersectionObserverEntry(PERMIT, members));
    }
    if (waiting > 0 || this.#entries.length === 0) return;
    queueTask(Source.dom, 'IntersectionObserver', () => {
      const entries = this.#entries.splice(0);
      if (entries.length === 0) return;
      callBack('IntersectionObserverCallback', this.#callback, this, [entries, this]);
    });
  }
}
defineInterface(IntersectionObserver);

export function updateIntersections(): void {
  for (const [, update] of [...updates.values()].sort((a, b) => a[0] - b[0])) update();
}
