// Scroll positions, and the events that the next frame fires for them.
// https://drafts.csswg.org/cssom-view/#scrolling-events
import { fire } from '../dom/events.ts';
import { document } from '../dom/jsdom.ts';
import type { ElementImpl, NodeImpl } from '../dom/types.ts';
import { requestFrame } from '../rendering/request.ts';
import { boxOf, type Point } from './boxes.ts';
import { viewport } from './viewport.ts';

const UNSCROLLED: Point = { left: 0, top: 0 };
const offsets = new WeakMap<NodeImpl, Point>();
const scrolled = new Set<NodeImpl>();

/** The root element scrolls the document. */
const scrollerOf = (node: NodeImpl) => (node === document.documentElement ? document : node);

export const scrollOffset = (node: NodeImpl): Point => offsets.get(scrollerOf(node)) ?? UNSCROLLED;

export function clientSize(node: NodeImpl, axis: 'width' | 'height'): number {
  return scrollerOf(node) === document ? viewport()[axis] : boxOf(node as ElementImpl).inner(axis);
}

export function scrollSize(node: NodeImpl, axis: 'width' | 'height'): number {
  const element = node === document ? document.documentElement : (node as ElementImpl);
  const box = element && boxOf(element);
  if (!box?.isShown) return clientSize(node, axis);
  const padding = box.inner(axis) - box.content(axis);
  const body = element === document.documentElement && document.body && boxOf(document.body);
  const overflow = body ? body.position(axis) + body.extent(axis) : 0;
  return Math.max(clientSize(node, axis), box.extent(axis) + padding, overflow);
}

/** Scrolls at once, as far as the contents allow. */
export function scrollTo(node: NodeImpl, wanted: Partial<Point>): void {
  const scroller = scrollerOf(node);
  if (scroller !== document && !boxOf(scroller as ElementImpl).clips) return;
  const from = scrollOffset(scroller);
  const limit = (side: keyof Point, axis: 'width' | 'height') => {
    if (wanted[side] === undefined) return from[side];
    const offset = Math.round(Number(wanted[side]));
    if (!(offset > 0 && offset < Infinity)) return 0;
    return Math.min(offset, scrollSize(scroller, axis) - clientSize(scroller, axis));
  };
  const to = { left: limit('left', 'width'), top: limit('top', 'height') };
  if (to.left === from.left && to.top === from.top) return;
  offsets.set(scroller, to);
  scrolled.add(scroller);
  requestFrame();
}

export function fireScrollEvents(): void {
  const targets = [...scrolled];
  scrolled.clear();
  for (const target of targets) {
    for (const type of ['scroll', 'scrollend'])
      fire(target, type, { bubbles: target === document });
  }
}
