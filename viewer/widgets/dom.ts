// The only way in which the page makes elements. It never parses markup, so text stays text.

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

const LONGEST_TEXT = 2000;
// Control characters, and those that would reverse the text around them.
const UNPRINTABLE = /(?!\t)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

function printable(text: string): string {
  const kept = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
  return kept.replace(UNPRINTABLE, (char) => `\\u{${char.charCodeAt(0).toString(16)}}`);
}

function nodesOf(children: Child[]): Node[] {
  return children.flatMap((child) =>
    !child ? [] : typeof child === 'string' ? new Text(printable(child)) : child,
  );
}

function revise(old: ChildNode, node: Node): void {
  const hasLikeTag = old.cloneNode().isEqualNode(node.cloneNode());
  if (hasLikeTag) reconcile(old, [...node.childNodes]);
  else old.replaceWith(node);
}

function reconcile(parent: Node, wanted: Node[]): void {
  const present = [...parent.childNodes];
  for (const spare of present.slice(wanted.length)) spare.remove();
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.appendChild(node);
    else if (!old.isEqualNode(node)) revise(old, node);
  });
}

/**
 * Gives `parent` these children, but keeps each old node that looks like the new one, which saves
 * most of a step's layout. So a listener must do no more than its element's attributes say.
 */
export function fill(parent: Element, ...children: Child[]): void {
  reconcile(parent, nodesOf(children));
}

/** A string is the class. A function is a listener, and `false` leaves its attribute out. */
export function assign(element: Element, attributes: string | Attributes): void {
  const entries = Object.entries(
    typeof attributes === 'string' ? { class: attributes } : attributes,
  );
  for (const [name, value] of entries) {
    if (typeof value === 'function') element.addEventListener(name, value as EventListener);
    else if (value === false || value === undefined) element.removeAttribute(name);
    else if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`);
  }
}

function made<E extends Element>(
  element: E,
  attributes: string | Attributes,
  children: Child[],
): E {
  assign(element, attributes);
  element.append(...nodesOf(children));
  return element;
}

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: string | Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return made(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: string | Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return made(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}
