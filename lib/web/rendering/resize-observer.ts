// `ResizeObserver`. https://drafts.csswg.org/resize-observer/
import { defineInterface } from '../../internal/web-interface.ts';
import { PERMIT, requireFunction, requirePermit } from '../checks.ts';
import { fire, toElement } from '../dom/events.ts';
import { wrapperOf } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';
import { boxOf } from '../layout/boxes.ts';
import { toDomRect } from '../layout/geometry.ts';
import { callBack } from '../loop/calls.ts';
import { requestFrame } from './request.ts';

type Size = { inlineSize: number; blockSize: number };

interface Watch {
  observer: ResizeObserver;
  callback: Callback;
  age: number;
  targets: Map<ElementImpl, { box: string; reported?: Size }>;
}

const watches = new Set<Watch>();
let made = 0;

export const hasResizeObservers = (): boolean => watches.size > 0;

function sizeOf(element: ElementImpl, kind: string): Size {
  const box = boxOf(element);
  if (box.isShown && box.style('display') === 'inline') return { inlineSize: 0, blockSize: 0 };
  const measure = kind === 'border-box' ? 'outer' : 'content';
  return { inlineSize: box[measure]('width'), blockSize: box[measure]('height') };
}

function depthOf(element: ElementImpl): number {
  let depth = 1;
  for (let box = boxOf(element).parent; box; box = box.parent) depth++;
  return depth;
}

export class ResizeObserverEntry {
  readonly target: object;
  readonly contentRect: object;
  readonly contentBoxSize: Size[];
  readonly borderBoxSize: Size[];
  readonly devicePixelContentBoxSize: Size[];

  constructor(permit: unknown, element: ElementImpl) {
    requirePermit(permit);
    const content = sizeOf(element, 'content-box');
    const box = boxOf(element);
    const [left, top] = box.isShown ? [box.padding('left'), box.padding('top')] : [0, 0];
    this.target = wrapperOf(element);
    this.contentRect = toDomRect({
      left,
      top,
      width: content.inlineSize,
      height: content.blockSize,
    });
    this.contentBoxSize = this.devicePixelContentBoxSize = [content];
    this.borderBoxSize = [sizeOf(element, 'border-box')];
  }
}

export class ResizeObserver {
  #watch: Watch;

  constructor(callback: unknown) {
    requireFunction(callback, 'ResizeObserver');
    this.#watch = { observer: this, callback, age: made++, targets: new Map() };
  }

  observe(target: unknown, options?: { box?: string }): void {
    const element = toElement(target);
    const box = options?.box ?? 'content-box';
    if (this.#watch.targets.get(element)?.box === box) return;
    this.#watch.targets.set(element, { box });
    watches.add(this.#watch);
    requestFrame();
  }

  unobserve(target: unknown): void {
    this.#watch.targets.delete(toElement(target));
    if (this.#watch.targets.size === 0) this.disconnect();
  }

  disconnect(): void {
    this.#watch.targets.clear();
    watches.delete(this.#watch);
  }
}
defineInterface(ResizeObserver);

function changedTargets({ targets }: Watch): ElementImpl[] {
  return [...targets.keys()].filter((element) => {
    const { box, reported } = targets.get(element)!;
    const { inlineSize, blockSize } = sizeOf(element, box);
    return inlineSize !== reported?.inlineSize || blockSize !== reported.blockSize;
  });
}

function report({ observer, callback, targets }: Watch, changed: ElementImpl[]): void {
  const entries = changed
    .filter((element) => targets.has(element))
    .map((element) => {
      const target = targets.get(element)!;
      target.reported = sizeOf(element, target.box);
      return new ResizeObserverEntry(PERMIT, element);
    });
  if (entries.length > 0)
    callBack('ResizeObserverCallback', callback, observer, [entries, observer]);
}

/** Each round may report only deeper elements than the last, so the frame ends. */
export function deliverResizes(): void {
  for (let depth = 0; depth < Infinity; ) {
    const round = [...watches]
      .sort((a, b) => a.age - b.age)
      .map(
        (watch) => [watch, changedTargets(watch).filter((each) => depthOf(each) > depth)] as const,
      );
    const depths = round.flatMap(([, changed]) => changed.map(depthOf));
    depth = depths.reduce((least, each) => Math.min(least, each), Infinity);
    for (const [watch, changed] of round) report(watch, changed);
  }
  if (![...watches].some((watch) => changedTargets(watch).length > 0)) return;
  const message = 'ResizeObserver loop completed with undelivered notifications.';
  fire(globalThis, 'error', { message, error: null, cancelable: true }, 'ErrorEvent');
  requestFrame();
}
