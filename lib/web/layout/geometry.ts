// The sizes, positions and scrolling that a page can read and ask for.
// https://drafts.csswg.org/cssom-view/
import { document, hooks, implOf, interfaceOf, jsdom, wrapperOf } from '../dom/jsdom.ts';
import { defineMembers, prototypeOf } from '../dom/members.ts';
import type { ElementImpl, NodeImpl } from '../dom/types.ts';
import { animatedStyle, styleUpdates } from '../rendering/animated-style.ts';
import { type Box, boxOf, type Point } from './boxes.ts';
import { clientSize, scrollOffset, scrollSize, scrollTo } from './scrolling.ts';

export interface Rect extends Point {
  width: number;
  height: number;
}

/** The ancestors that clip the element and scroll it, innermost first. */
export function* scrollersOf(element: ElementImpl): Generator<NodeImpl> {
  for (let box: Box | undefined = boxOf(element); box; box = box.parent) {
    if (box.element !== element && box.clips) yield box.element;
    if (box.style('position') === 'fixed') return;
  }
  yield document;
}

/** The border box, from the corner of the viewport. */
export function clientRect(element: ElementImpl): Rect {
  const box = boxOf(element);
  const rect = { left: box.position('width'), top: box.position('height') };
  for (const scroller of box.isShown ? scrollersOf(element) : []) {
    rect.left -= scrollOffset(scroller).left;
    rect.top -= scrollOffset(scroller).top;
  }
  return { ...rect, width: box.outer('width'), height: box.outer('height') };
}

/** The part of the viewport through which a scroller shows its contents. */
export function portRect(scroller: NodeImpl): Rect {
  const size = { width: clientSize(scroller, 'width'), height: clientSize(scroller, 'height') };
  if (scroller === document) return { left: 0, top: 0, ...size };
  const box = boxOf(scroller as ElementImpl);
  const { left, top } = clientRect(box.element);
  return { left: left + box.border('left'), top: top + box.border('top'), ...size };
}

export function toDomRect({ left, top, width, height }: Rect, kind = 'DOMRectReadOnly'): object {
  return interfaceOf(kind).create(globalThis, [left, top, width, height]);
}

function offsetOf(element: ElementImpl, axis: 'width' | 'height'): number {
  if (element === document.body) return 0;
  const box = boxOf(element);
  const holder = box.isShown ? box.offsetParent : undefined;
  const start = holder
    ? holder.position(axis) + holder.border(axis === 'width' ? 'left' : 'top')
    : 0;
  return Math.round(box.position(axis) - start);
}

function scrollMethods(scrollerOf: (receiver: unknown) => NodeImpl): object {
  const pointOf = (args: unknown[]) =>
    (args.length > 1 ? { left: args[0], top: args[1] } : (args[0] ?? {})) as Partial<Point>;
  function scroll(this: unknown, ...args: unknown[]): void {
    scrollTo(scrollerOf(this), pointOf(args));
  }
  return {
    scroll,
    scrollTo: scroll,
    scrollBy(...args: unknown[]): void {
      const from = scrollOffset(scrollerOf(this));
      const { left = 0, top = 0 } = pointOf(args);
      scrollTo(scrollerOf(this), { left: from.left + Number(left), top: from.top + Number(top) });
    },
  };
}

function scrollIntoView(this: object, options: boolean | { block?: string } = true): void {
  const element = implOf<ElementImpl>(this);
  const block = options === false ? 'end' : (options as { block?: string })?.block;
  for (const scroller of boxOf(element).isShown ? scrollersOf(element) : []) {
    const [rect, port] = [clientRect(element), portRect(scroller)];
    const toStart = rect.top - port.top;
    const toEnd = toStart + rect.height - port.height;
    const nearest = Math.min(toStart, Math.max(toEnd, 0));
    const distance = { end: toEnd, center: (toStart + toEnd) / 2, nearest }[`${block}`] ?? toStart;
    scrollTo(scroller, { top: scrollOffset(scroller).top + distance });
  }
}

function getClientRects(this: object): object[] {
  const element = implOf<ElementImpl>(this);
  return boxOf(element).isShown ? [toDomRect(clientRect(element), 'DOMRect')] : [];
}

/** What `getComputedStyle` gives. A block's width and height are those of its box. */
function shownStyle(element: ElementImpl, property: string): string {
  styleUpdates.flush();
  if (property !== 'width' && property !== 'height') return animatedStyle(element, property);
  // A pseudo-element has no box.
  const box = 'localName' in element ? boxOf(element) : undefined;
  if (!box?.isShown || box.style('display') === 'inline') return animatedStyle(element, property);
  return `${box[box.style('box-sizing') === 'border-box' ? 'outer' : 'content'](property)}px`;
}

function defineGetters<Self>(target: object, getters: Record<string, (self: Self) => unknown>) {
  for (const [name, read] of Object.entries(getters)) {
    Object.defineProperty(target, name, {
      configurable: true,
      enumerable: true,
      get() {
        return read(this);
      },
    });
  }
}

export function defineGeometry(): void {
  const { prototype } = jsdom.elements.implementation;
  defineGetters<ElementImpl>(prototype, {
    clientWidth: (element) => Math.round(clientSize(element, 'width')),
    clientHeight: (element) => Math.round(clientSize(element, 'height')),
    scrollWidth: (element) => Math.round(scrollSize(element, 'width')),
    scrollHeight: (element) => Math.round(scrollSize(element, 'height')),
  });
  defineGetters<ElementImpl>(jsdom.htmlElements.implementation.prototype, {
    offsetWidth: (element) => Math.round(boxOf(element).outer('width')),
    offsetHeight: (element) => Math.round(boxOf(element).outer('height')),
    offsetLeft: (element) => offsetOf(element, 'width'),
    offsetTop: (element) => offsetOf(element, 'height'),
    offsetParent: (element) =>
      boxOf(element).isShown ? (boxOf(element).offsetParent?.element ?? document.body) : null,
  });
  defineMembers<ElementImpl>(prototype, {
    getBoundingClientRect() {
      return implOf(toDomRect(clientRect(this), 'DOMRect'));
    },
    get scrollTop() {
      return scrollOffset(this).top;
    },
    set scrollTop(top: number) {
      scrollTo(this, { top });
    },
    get scrollLeft() {
      return scrollOffset(this).left;
    },
    set scrollLeft(left: number) {
      scrollTo(this, { left });
    },
  });
  Object.assign(prototypeOf('Element'), scrollMethods(implOf), { scrollIntoView, getClientRects });
  Object.assign(hooks, { shownStyle });
  Object.assign(
    globalThis,
    scrollMethods(() => document),
  );
  defineGetters(globalThis, {
    scrollX: () => scrollOffset(document).left,
    scrollY: () => scrollOffset(document).top,
    pageXOffset: () => scrollOffset(document).left,
    pageYOffset: () => scrollOffset(document).top,
  });
  defineGetters(prototypeOf('Document'), {
    scrollingElement: () => wrapperOf(document.documentElement),
  });
}
