// Which element is at a point of the viewport. Later elements cover earlier ones.
import { document, wrapperOf } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';
import { boxOf } from './boxes.ts';
import { clientRect } from './geometry.ts';
import { viewport } from './viewport.ts';

function isHit(element: ElementImpl, x: number, y: number): boolean {
  const { left, top, width, height } = clientRect(element);
  const isInside = x >= left && x < left + width && y >= top && y < top + height;
  return isInside && boxOf(element).style('pointer-events') !== 'none';
}

/** `root`, or the descendant that it shows there. */
export function innermostAt(root: ElementImpl, x: number, y: number): ElementImpl {
  // A control is one target, whatever it holds.
  if (/^(select|textarea|svg)$/.test(root.localName)) return root;
  for (let child = root.lastElementChild; child; child = child.previousElementSibling) {
    if (isHit(child, x, y)) return innermostAt(child, x, y);
  }
  return root;
}

export function elementFromPoint(x: number, y: number): object | null {
  const { width, height } = viewport();
  if (!(x >= 0 && x < width && y >= 0 && y < height && document.documentElement)) return null;
  const covers = (each: ElementImpl) => boxOf(each).isOutOfFlow && isHit(each, x, y);
  const cover = document._descendantsToArray((node) => 'localName' in node).findLast(covers);
  return wrapperOf(innermostAt(cover ?? document.documentElement, x, y));
}
