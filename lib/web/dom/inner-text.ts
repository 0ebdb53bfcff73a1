// `innerText`, which jsdom lacks. It follows `display` and `white-space`, but puts no tabs in tables.
// https://html.spec.whatwg.org/multipage/dom.html#the-innertext-idl-attribute
import { implOf, jsdom } from './jsdom.ts';
import { defineMembers, prototypeOf } from './members.ts';
import type { ElementImpl, NodeImpl } from './types.ts';

const ELEMENT = 1;
const TEXT = 3;
/** White space that counts only between two pieces of text on one line. */
const GAP = Symbol();

/** Text, a gap, or the least number of line breaks at a block's edge. */
type Piece = string | typeof GAP | number;

const styleOf = jsdom.styles.getComputedStylePropertyValue;

function isRendered(element: ElementImpl | null): boolean {
  return !element || (styleOf(element, 'display') !== 'none' && isRendered(element.parentElement));
}

function* piecesIn(parent: ElementImpl, insidePre: boolean): Generator<Piece> {
  const keepsSpace = insidePre || styleOf(parent, 'white-space').startsWith('pre');
  for (let node: NodeImpl | null = parent.firstChild; node; node = node.nextSibling) {
    if (node.nodeType === TEXT) {
      const words = keepsSpace ? [node.textContent] : node.textContent.split(/[ \t\r\n]+/);
      yield* words.flatMap((word, index): Piece[] => (index > 0 ? [GAP, word] : [word]));
    }
    if (node.nodeType !== ELEMENT) continue;
    const element = node as ElementImpl;
    const display = styleOf(element, 'display');
    if (display === 'none') continue;
    const isBlock = /^(block|flex|grid|list-item|table|table-row)$/.test(display);
    const breaks = element.localName === 'p' ? 2 : Number(isBlock);
    yield element.localName === 'br' ? '\n' : breaks;
    yield* piecesIn(element, keepsSpace);
    yield breaks;
  }
}

function renderedText(element: ElementImpl): string {
  let text = '';
  let hasGap = false;
  let breaks = 0;
  for (const piece of piecesIn(element, false)) {
    if (piece === GAP) hasGap = true;
    else if (typeof piece === 'number') breaks = Math.max(breaks, piece);
    else if (piece !== '') {
      const space = hasGap && piece !== '\n' && !text.endsWith('\n') ? ' ' : '';
      text += (text && ('\n'.repeat(breaks) || space)) + piece;
      hasGap = false;
      breaks = 0;
    }
  }
  return text;
}

defineMembers<object>(prototypeOf('HTMLElement'), {
  get innerText(): string {
    const element = implOf<ElementImpl>(this);
    return element.isConnected && isRendered(element) ? renderedText(element) : element.textContent;
  },
  set innerText(value: unknown) {
    const element = implOf<ElementImpl>(this);
    const [first, ...rest] = `${value === null ? '' : value}`.split(/\r\n?|\n/);
    element.textContent = first;
    for (const line of rest) {
      element.append(element._ownerDocument.createElement('br'), ...(line ? [line] : []));
    }
  },
});
