// The page's changes to its DOM since the last frame, and which of them the next frame shows.
import { NONE, recorder } from '../../internal/trace/native.ts';
import type { ElementImpl, NodeImpl } from '../dom/types.ts';

type Value = string | undefined;

interface Change {
  step: number;
  type: 'added' | 'removed' | 'text' | 'attribute' | 'style';
  /** The node whose place or value changed. */
  node: NodeImpl;
  target: string;
  name: string;
  before: Value;
  after: Value;
}

const TEXT_NODE = 3;
const LONGEST_VALUE = 200;
/** A page may never paint, so changes are not kept for ever. */
const MOST_WAITING = 100_000;
/** One declaration of a `style` attribute. A string or a `url()` may hold a semicolon. */
const DECLARATION = /([\w-]+)\s*:\s*((?:"[^"]*"|'[^']*'|\([^()]*\)|[^;])*)/g;

let waiting: Change[] = [];
/** jsdom tells of new text before it sets it. */
let unread: Change | undefined;

const isText = (node: NodeImpl) => node.nodeType === TEXT_NODE;
const textOf = (nodes: NodeImpl[]) => nodes.map((node) => node.textContent).join('');
const clipped = (value: Value) =>
  value && value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;

function describe(node: NodeImpl): string {
  if (isText(node)) return `"${clipped(node.textContent)}"`;
  const element = node as ElementImpl;
  if (!element.localName) return node.nodeName;
  const id = element.getAttribute('id');
  return id ? `${element.localName}#${id}` : element.localName;
}

function declarations(style: Value): Map<string, string> {
  return new Map(
    [...(style ?? '').matchAll(DECLARATION)].map(([, name, value]) => [name, value.trim()]),
  );
}

function readText(): void {
  if (unread) unread.after = unread.node.textContent;
  unread = undefined;
}

type Add = (
  type: Change['type'],
  name: string,
  before?: Value,
  after?: Value,
  node?: NodeImpl,
) => void;

function noteAttribute(add: Add, name: string, before: Value, after: Value): void {
  if (name !== 'style') {
    if (before !== after) add('attribute', name, before, after);
    return;
  }
  const [old, current] = [declarations(before), declarations(after)];
  for (const key of new Set([...old.keys(), ...current.keys()])) {
    if (old.get(key) !== current.get(key)) add('style', key, old.get(key), current.get(key));
  }
}

function noteChildren(add: Add, parent: NodeImpl, added: NodeImpl[], removed: NodeImpl[]): void {
  const isOnlyChild = parent.firstChild === (added[0] ?? null) && !added[0]?.nextSibling;
  if (isOnlyChild && added.every(isText) && removed.every(isText)) {
    add('text', '', textOf(removed), textOf(added));
    return;
  }
  for (const node of removed) add('removed', describe(node), undefined, undefined, node);
  for (const node of added) add('added', describe(node), undefined, undefined, node);
}

/** Takes the arguments of jsdom's "queue a mutation record". */
export function noteMutation(
  type: string,
  changed: NodeImpl,
  name: string,
  oldValue: string | null,
  added: NodeImpl[],
  removed: NodeImpl[],
): void {
  readText();
  // The parser's work is no change of the page's making.
  const step = changed.isConnected ? recorder.userStep() : NONE;
  if (step === NONE) return;
  if (waiting.length >= MOST_WAITING) reportChanges(false);
  const target = describe(isText(changed) ? changed.parentNode! : changed);
  const add: Add = (type, name, before, after, node = changed) => {
    waiting.push({ step, type, node, target, name, before, after });
  };
  if (type === 'attributes') {
    const after = (changed as ElementImpl).getAttribute(name) ?? undefined;
    noteAttribute(add, name, oldValue ?? undefined, after);
  } else if (type === 'characterData') {
    add('text', '', oldValue ?? undefined);
    unread = waiting.at(-1);
  } else {
    noteChildren(add, changed, added, removed);
  }
}

const movesNode = ({ type }: Change) => type === 'added' || type === 'removed';

/** Whether the last of the changes to one thing leaves it other than the first found it. */
function makesDifference(first: Change, last: Change): boolean {
  if (last.type === 'removed') return first.type === 'removed';
  return last.node.isConnected && (last.type === 'added' || first.before !== last.after);
}

export function reportChanges(painted: boolean): void {
  readText();
  const shown = new Set<Change>();
  for (const ofNode of Map.groupBy(waiting, (change) => change.node).values()) {
    const subjectOf = (change: Change) =>
      movesNode(change) ? '' : `${change.type} ${change.name}`;
    for (const series of Map.groupBy(ofNode, subjectOf).values()) {
      if (makesDifference(series[0], series.at(-1)!)) shown.add(series.at(-1)!);
    }
  }
  for (const change of waiting) {
    const { step, type, target, name, before, after } = change;
    const undone = !shown.has(change);
    recorder.noteChange(step, painted, undone, type, target, name, clipped(before), clipped(after));
  }
  waiting = [];
}
