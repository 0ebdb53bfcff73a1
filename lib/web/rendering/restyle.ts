// Finds the elements whose transitions and animations a change may affect. As in a browser, that
// happens in a frame, or when the page reads style or layout.
import { document, hooks } from '../dom/jsdom.ts';
import type { ElementImpl, NodeImpl } from '../dom/types.ts';
import { baseStyle, styleUpdates } from './animated-style.ts';
import { Motion } from './motion.ts';
import { forgetMotionRules, motionRules } from './motion-rules.ts';

const INLINE_MOTION = /transition|animation/;

const motions = new WeakMap<NodeImpl, Motion>();
const moving = new Set<ElementImpl>();
/** The roots of the subtrees that have changed. */
const changed = new Set<NodeImpl>();
let hasInlineMotion = false;

const isElement = (node: NodeImpl): node is ElementImpl => 'localName' in node;
const declaresMotion = (node: NodeImpl) =>
  isElement(node) && INLINE_MOTION.test(node.getAttribute('style') ?? '');

function isShown(element: ElementImpl): boolean {
  if (!element.isConnected) return false;
  for (let each: ElementImpl | null = element; each; each = each.parentElement) {
    if (baseStyle(each, 'display') === 'none') return false;
  }
  return true;
}

function update(element: ElementImpl): void {
  let motion = motions.get(element);
  if (isShown(element)) {
    motion ??= new Motion(element);
    motions.set(element, motion);
    motion.update();
  } else {
    motion?.stop();
    motions.delete(element);
  }
  if (motion?.isMoving) moving.add(element);
  else moving.delete(element);
}

function isWithinChange(node: NodeImpl | null): boolean {
  return node !== null && (changed.has(node) || isWithinChange(node.parentNode));
}

styleUpdates.flush = () => {
  if (changed.size === 0) return;
  const { selector } = motionRules();
  const mayMove = (node: NodeImpl) =>
    isElement(node) &&
    (motions.has(node) || declaresMotion(node) || (selector !== '' && node.matches(selector)));
  const roots =
    selector || hasInlineMotion
      ? [...changed].filter((each) => !isWithinChange(each.parentNode))
      : [];
  changed.clear();
  const removed = [...moving].filter((each) => !each.isConnected);
  const found = roots.flatMap((root) => [
    ...[root].filter(mayMove),
    ...root._descendantsToArray(mayMove),
  ]);
  for (const element of new Set([...removed, ...found])) update(element as ElementImpl);
};

hooks.restyle = (root) => {
  if (!changed.has(document) && root.isConnected && (hasInlineMotion || motionRules().selector))
    changed.add(root);
};

hooks.sheetsChanged = () => {
  forgetMotionRules();
  changed.add(document);
};

hooks.treeChanged = (target, attribute, added) => {
  if (attribute === 'style' && !motions.has(target) && declaresMotion(target)) {
    hasInlineMotion = true;
    // A transition and the change that it is for often come in one task, in this order.
    if (target.isConnected && document.readyState !== 'loading' && !isWithinChange(target)) {
      const motion = new Motion(target as ElementImpl);
      motions.set(target, motion);
      motion.remember();
    }
  }
  for (const root of attribute === null && (added.length > 0 || moving.size === 0)
    ? added
    : [target])
    hooks.restyle(root);
};
