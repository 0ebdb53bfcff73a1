// Computing a property costs far more than matching rules, and the rows of a list match the same
// ones. So elements that inherit the same values and match the same rules share their answers.
import { jsdom } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';
import { baseStyle } from '../rendering/animated-style.ts';

const MOST_REMEMBERED = 8;

/** It is good until the document next changes. */
export class SharedStyle {
  #element: ElementImpl;
  #blocks: unknown[];
  #values = new Map<string, string>();
  /** The styles of the latest children, of this element or of one that shares with it. */
  #children: SharedStyle[] = [];

  constructor(element: ElementImpl, blocks = jsdom.cascade.matchedBlocks(element)) {
    this.#element = element;
    this.#blocks = blocks;
  }

  get(property: string): string {
    let value = this.#values.get(property);
    if (value === undefined) {
      value = baseStyle(this.#element, property);
      this.#values.set(property, value);
    }
    return value;
  }

  ofChild(child: ElementImpl): SharedStyle {
    const blocks = jsdom.cascade.matchedBlocks(child);
    const fits = (style: SharedStyle) =>
      style.#element.localName === child.localName &&
      style.#blocks.length === blocks.length &&
      style.#blocks.every((block, index) => block === blocks[index]);
    const shared = this.#children.find(fits);
    if (shared) return shared;
    if (this.#children.unshift(new SharedStyle(child, blocks)) > MOST_REMEMBERED)
      this.#children.pop();
    return this.#children[0];
  }
}
