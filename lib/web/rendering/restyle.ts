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
/** The roots of those that have had no style yet. */
let inserted = new WeakSet<NodeImpl>();
let isStale = false;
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

const isWithin = (roots: WeakSet<NodeImpl>, node: NodeImpl | null): boolean =>
  node !== null && (roots.has(node) || isWithin(roots, node.parentNode));

function update(element: ElementImpl): void {
  const shown = isShown(element);
  // Without a style from before the change, there is nothing to make a transition from.
  if (!shown || isWithin(inserted, element)) {
    motions.get(element)?.stop();
    motions.delete(element);
  }
  if (shown) motionOf(element).update();
  if (motions.get(element)?.isMoving) moving.add(element);
  else moving.delete(element);
}

function motionOf(element: ElementImpl): Motion {
  if (!motions.has(element)) motions.set(element, new Motion(element));
  return motions.get(element)!;
}

function mayMove(node: NodeImpl): node is ElementImpl {
  if (!isElement(node)) return false;
  const { selector } = motionRules();
  return motions.has(node) || declaresMotion(node) || (selector !== '' && node.matches(selector));
}

const hasMotion = () => hasInlineMotion || motionRules().selector !== '';

styleUpdates.flush = () => {
  if (!isStale) return;
  isStale = false;
  const affected = new Set([...moving].filter((each) => !each.isConnected));
  for (const root of hasMotion() ? changed : []) {
    if (isWithin(changed, root.parentNode)) continue;
    if (mayMove(root)) affected.add(root);
    for (const element of root._descendantsToArray(mayMove)) affected.add(element);
  }
  changed.clear();
  affected.forEach(update);
  inserted = new WeakSet();
};

function restyle(root: NodeImpl): void {
  isStale = true;
  if (!changed.has(document) && root.isConnected && hasMotion()) changed.add(root);
}

/** For an element that is about to get a transition, perhaps along with the change that it is for. */
function rememberStyle(element: ElementImpl): void {
  if (motions.has(element) || !element.isConnected || isWithin(inserted, element)) return;
  motionOf(element).remember();
}

Object.assign(hooks, {
  restyle,
  flushStyle: styleUpdates.flush,

  sheetsChanged(): void {
    forgetMotionRules();
    isStale = true;
    changed.add(document);
  },

  attributeWillChange(element: ElementImpl, name: string, value: string): void {
    if (name !== 'class' || !element.isConnected || isWithin(inserted, element)) return;
    const { selector } = motionRules();
    if (selector && value.split(/\s+/).some((each) => selector.includes(`.${each}`)))
      rememberStyle(element);
  },

  treeChanged(target: NodeImpl, attribute: string | null, added: NodeImpl[]): void {
    if (attribute === 'style' && declaresMotion(target)) {
      hasInlineMotion = true;
      rememberStyle(target as ElementImpl);
    }
    if (!target.isConnected) return;
    isStale = true;
    if (attribute !== null) restyle(target);
    for (const node of added) {
      if (!isWithin(inserted, target)) inserted.add(node);
      restyle(node);
    }
  },
});
