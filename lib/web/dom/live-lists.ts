// jsdom builds a live list anew after any change below its root, which makes ordinary loops
// quadratic. These let a list ignore the changes that cannot affect it, and answer the commonest
// questions without being built. The nodes of a slot are such a list too.
import { hooks } from './jsdom.ts';
import type { NodeImpl } from './types.ts';

const ELEMENT = 1;
/** A child is found by walking if it has fewer than this before or after it. */
const NEAR_AN_END = 4;
/** So many searches for a first match walk the tree before all candidates are worth listing. */
const WALKS_BEFORE_LISTING = 4;

interface Parent extends NodeImpl {
  /** Grows when a node joins or leaves the subtree. */
  _treeVersion: number;
  _links: { childCount: number; elementCount: number } | null;
}

interface Slotted {
  _assignedSlot: { _assignedNodes: Slotted[] } | null;
}

let classChanges = 0;
const walks = new WeakMap<object, Map<object, number>>();

function childAt(parent: NodeImpl, index: number, fromEnd: boolean, elementsOnly: boolean) {
  let node = fromEnd ? parent.lastChild : parent.firstChild;
  for (let left = index; node; node = fromEnd ? node.previousSibling : node.nextSibling) {
    if ((!elementsOnly || node.nodeType === ELEMENT) && left-- === 0) break;
  }
  return node;
}

/** What `children` or `childNodes` knows of itself at any time. */
const childList = (elementsOnly: boolean) => ({
  count: ({ _links }: Parent) => (elementsOnly ? _links?.elementCount : _links?.childCount) ?? 0,

  /** Null if there is no such child, and undefined if it takes the whole list to find it. */
  find(parent: Parent, index: number): NodeImpl | null | undefined {
    const after = this.count(parent) - 1 - index;
    if (after < 0) return null;
    const steps = Math.min(index, after);
    return steps < NEAR_AN_END ? childAt(parent, steps, after < index, elementsOnly) : undefined;
  },
});

Object.assign(hooks, {
  childNodes: childList(false),
  children: childList(true),
  treeVersion: (root: Parent) => root._treeVersion,
  classVersion: (root: Parent) => root._treeVersion + classChanges,

  attributeChanged(name: string): void {
    if (name === 'class') classChanges++;
  },

  /** Returns the slot that the node was in. */
  leaveSlot(node: Slotted): object {
    const slot = node._assignedSlot!;
    const nodes = slot._assignedNodes;
    nodes.splice(nodes.at(-1) === node ? -1 : nodes.indexOf(node), 1);
    node._assignedSlot = null;
    return slot;
  },

  /** `queries` lasts until the tree that is searched next changes. */
  prefersWalking(queries: object, compound: object): boolean {
    if (!walks.has(queries)) walks.set(queries, new Map());
    const counts = walks.get(queries)!;
    const count = counts.get(compound) ?? 0;
    counts.set(compound, count + 1);
    return count < WALKS_BEFORE_LISTING;
  },
});
