// Layout as plain blocks: each is as wide as its parent and as tall as its contents, unless it has
// a size. Inline content takes one line that never wraps. Everything is worked out when it is first
// read, and no further down the page than that needs.
import type { ElementImpl, NodeImpl } from '../dom/types.ts';
import { animatedStyle, styleUpdates } from '../rendering/animated-style.ts';
import { SharedStyle } from './shared-style.ts';
import { viewport } from './viewport.ts';

const ELEMENT = 1;
const TEXT = 3;
const LINE_HEIGHT = 18;
const CHARACTER_WIDTH = 8;
/** The content size of the elements that have one of their own. */
const NATURAL_SIZES: Record<string, { width: number; height: number } | undefined> = {
  __proto__: null as never,
  canvas: { width: 300, height: 150 },
  iframe: { width: 300, height: 150 },
  video: { width: 300, height: 150 },
  input: { width: 145, height: 15 },
  textarea: { width: 162, height: 30 },
};
const LENGTH = /^(?:calc\()?(?:(-?[\d.]+)%)?(?: ([+-]) )?(?:(-?[\d.]+)px)?\)?$/;
const SIDES = { width: ['left', 'right'], height: ['top', 'bottom'] } as const;

type Axis = keyof typeof SIDES;
type Side = (typeof SIDES)[Axis][number];
export type Point = { left: number; top: number };

let boxes: Map<ElementImpl, Box> | undefined;

export function forgetLayout(): void {
  boxes = undefined;
}

export function boxOf(element: ElementImpl): Box {
  if (!boxes) styleUpdates.flush();
  boxes ??= new Map();
  if (!boxes.has(element)) boxes.set(element, new Box(element));
  return boxes.get(element)!;
}

function naturalSize(element: ElementImpl & { naturalWidth?: number; naturalHeight?: number }) {
  const { localName, naturalWidth: width = 0, naturalHeight: height = 0 } = element;
  return localName === 'img' ? { width, height } : NATURAL_SIZES[localName];
}

function textWidth(node: NodeImpl): number {
  if (node.nodeType !== TEXT) return 0;
  return node.textContent.trim().replace(/\s+/g, ' ').length * CHARACTER_WIDTH;
}

export class Box {
  readonly element: ElementImpl;
  #known: Record<string, unknown> = {};
  #style: SharedStyle | undefined;
  #places = new Map<Box, Point>();
  #placing: Iterator<void> | undefined;
  #extent = { width: 0, height: 0 };

  constructor(element: ElementImpl) {
    this.element = element;
  }

  #once<T>(name: string, compute: () => T): T {
    this.#known[name] ??= compute();
    return this.#known[name] as T;
  }

  style(property: string): string {
    return animatedStyle(this.element, property, this.#baseStyle().get(property));
  }

  #baseStyle(): SharedStyle {
    if (this.#style) return this.#style;
    const { parent, element } = this;
    // A slotted element inherits from its slot.
    const inherits = parent && !parent.element._shadowRoot;
    this.#style = inherits ? parent.#baseStyle().ofChild(element) : new SharedStyle(element);
    return this.#style;
  }

  get parent(): Box | undefined {
    const { parentElement, parentNode } = this.element;
    const parent = parentElement ?? parentNode?.host;
    return parent && boxOf(parent);
  }

  get isShown(): boolean {
    const shown = () => this.style('display') !== 'none' && (this.parent?.isShown ?? true);
    return this.element.isConnected && this.#once('isShown', shown);
  }

  get isPositioned(): boolean {
    return this.style('position') !== 'static';
  }

  get isOutOfFlow(): boolean {
    return /absolute|fixed/.test(this.style('position'));
  }

  get isInline(): boolean {
    return this.style('display').startsWith('inline');
  }

  get clips(): boolean {
    const isRoot = /^(html|body)$/.test(this.element.localName);
    return !isRoot && this.style('overflow-y') !== 'visible';
  }

  /** A length in pixels, a percentage or their sum. Anything else, such as `auto`, is undefined. */
  #length(property: string, axis: Axis): number | undefined {
    const text = this.style(property);
    if (text === '0px') return 0;
    const [, percent, sign = '', pixels] = LENGTH.exec(text) ?? [];
    if (percent === undefined) return pixels === undefined ? undefined : Number(pixels);
    const whole = this.#containerSize(axis);
    return whole === undefined
      ? undefined
      : (whole * Number(percent)) / 100 + Number(sign + (pixels ?? 0));
  }

  /** What percentages are of. */
  #containerSize(axis: Axis): number | undefined {
    if (this.isOutOfFlow) return this.offsetParent?.inner(axis) ?? viewport()[axis];
    return this.parent ? this.parent.#definiteContent(axis) : viewport()[axis];
  }

  border(side: Side): number {
    return this.#length(`border-${side}-width`, 'width') ?? 0;
  }

  padding(side: Side): number {
    return this.#length(`padding-${side}`, 'width') ?? 0;
  }

  #margin(side: Side): number {
    return this.#length(`margin-${side}`, 'width') ?? 0;
  }

  /** Automatic margins share the room that a block leaves beside it. */
  #leftMargin(): number {
    const room = this.style('margin-left') === 'auto' && this.parent!.#definiteContent('width');
    if (!room) return this.#margin('left');
    const spare = Math.max(0, room - this.outer('width') - this.#margin('right'));
    return this.style('margin-right') === 'auto' ? spare / 2 : spare;
  }

  /** The borders and padding on both sides. */
  #frame(axis: Axis): number {
    return SIDES[axis].reduce((sum, side) => sum + this.border(side) + this.padding(side), 0);
  }

  /** The content size that `property`, such as `max-width`, asks for. */
  #asked(property: string, axis: Axis): number | undefined {
    const length = this.#length(property, axis);
    if (length === undefined || this.style('box-sizing') !== 'border-box') return length;
    return Math.max(0, length - this.#frame(axis));
  }

  /** The content size, if it does not depend on the contents. */
  #definiteContent(axis: Axis): number | undefined {
    const natural = naturalSize(this.element);
    if (!natural && this.style('display') === 'inline') return undefined;
    const asked = this.#asked(axis, axis);
    if (asked !== undefined) return asked;
    if (natural) return Number(this.element.getAttribute(axis)) || natural[axis];
    if (axis === 'height' || this.isInline || this.isOutOfFlow) return undefined;
    const room = this.parent ? this.parent.#definiteContent(axis) : viewport().width;
    const taken = this.#margin('left') + this.#margin('right') + this.#frame(axis);
    return room === undefined ? undefined : Math.max(0, room - taken);
  }

  content(axis: Axis): number {
    return this.#once(`content ${axis}`, () => {
      if (!this.isShown) return 0;
      const size = this.#definiteContent(axis) ?? this.extent(axis);
      const capped = Math.min(size, this.#asked(`max-${axis}`, axis) ?? Infinity);
      return Math.max(capped, this.#asked(`min-${axis}`, axis) ?? 0);
    });
  }

  /** The size inside the borders. */
  inner(axis: Axis): number {
    const [start, end] = SIDES[axis];
    return this.isShown ? this.content(axis) + this.padding(start) + this.padding(end) : 0;
  }

  outer(axis: Axis): number {
    return this.isShown ? this.content(axis) + this.#frame(axis) : 0;
  }

  /** The size of the contents, which may overflow. */
  extent(axis: Axis): number {
    this.#placeUpTo(undefined);
    return this.#extent[axis];
  }

  *#children(): Generator<Box | number> {
    const root = this.element._shadowRoot ?? this.element;
    for (let node = root.firstChild; node; node = node.nextSibling) {
      const child = node.nodeType === ELEMENT ? boxOf(node as ElementImpl) : textWidth(node);
      if (typeof child === 'number' ? child > 0 : child.isShown) yield child;
    }
  }

  /** Whether the margin of the block at this edge reaches out and merges with this one's. */
  #isOpenAt(side: 'top' | 'bottom'): boolean {
    if (!this.parent || this.style('display') !== 'block' || this.isOutOfFlow) return false;
    if (side === 'bottom' && this.#definiteContent('height') !== undefined) return false;
    return !this.clips && this.border(side) + this.padding(side) === 0;
  }

  #mergedMargin(side: 'top' | 'bottom'): number {
    return this.#once(`merged ${side}`, () => {
      if (!this.#isOpenAt(side)) return this.#margin(side);
      const inFlow = this.#children().filter((each) => !(each as Box).isOutOfFlow);
      const edge = side === 'top' ? inFlow.next().value : inFlow.toArray().at(-1);
      const inner = edge instanceof Box && !edge.isInline ? edge.#mergedMargin(side) : 0;
      return merge(this.#margin(side), inner);
    });
  }

  /** Pauses after it has placed each child, and before it needs that child's size. */
  *#place(): Generator<void> {
    const extent = this.#extent;
    let line = { width: 0, height: 0 };
    let margin: number | undefined = this.#isOpenAt('top') ? undefined : 0;
    for (const child of this.#children()) {
      if (typeof child !== 'number' && child.isOutOfFlow) {
        yield void this.#places.set(child, { left: 0, top: extent.height + line.height });
      } else if (typeof child === 'number' || child.isInline) {
        extent.height += margin ?? 0;
        margin = 0;
        const isText = typeof child === 'number';
        if (!isText) yield void this.#places.set(child, { left: line.width, top: extent.height });
        line.width += isText ? child : child.outer('width');
        line.height = Math.max(line.height, isText ? LINE_HEIGHT : child.outer('height'));
        extent.width = Math.max(extent.width, line.width);
      } else {
        const gap = margin === undefined ? 0 : merge(margin, child.#mergedMargin('top'));
        extent.height += line.height + gap;
        line = { width: 0, height: 0 };
        yield void this.#places.set(child, { left: child.#leftMargin(), top: extent.height });
        extent.height += child.outer('height');
        extent.width = Math.max(extent.width, child.outer('width'));
        margin = child.#mergedMargin('bottom');
      }
    }
    extent.height += line.height + (this.#isOpenAt('bottom') ? 0 : (margin ?? 0));
  }

  #placeUpTo(child: Box | undefined): Point | undefined {
    this.#placing ??= this.#place();
    while (!(child && this.#places.has(child)) && !this.#placing.next().done);
    return child && this.#places.get(child);
  }

  /** What `top` and `left` are measured from, if not the page. */
  get offsetParent(): Box | undefined {
    if (this.style('position') === 'fixed') return undefined;
    let { parent } = this;
    while (parent && !parent.isPositioned) parent = parent.parent;
    return parent;
  }

  /** Where the top or left edge of the border is, with nothing scrolled. */
  position(axis: Axis): number {
    return this.#once(`position ${axis}`, () => {
      const [side, opposite] = SIDES[axis];
      const { parent } = this;
      if (!parent || !this.isShown) return 0;
      const offset = this.isPositioned ? this.#length(side, axis) : undefined;
      const fromEnd = this.isOutOfFlow ? this.#length(opposite, axis) : undefined;
      if (this.isOutOfFlow && (offset ?? fromEnd) !== undefined) {
        const holder = this.offsetParent;
        const start = holder ? holder.position(axis) + holder.border(side) : 0;
        if (offset !== undefined) return start + offset + this.#margin(side);
        return start + (holder?.inner(axis) ?? viewport()[axis]) - fromEnd! - this.outer(axis);
      }
      const start = parent.position(axis) + parent.border(side) + parent.padding(side);
      const shift = this.style('position') === 'relative' ? (offset ?? 0) : 0;
      return start + (parent.#placeUpTo(this)?.[side] ?? 0) + shift;
    });
  }
}

const merge = (one: number, other: number) => Math.max(one, other, 0) + Math.min(one, other, 0);
