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

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(
    ...children
      .filter((child) => child !== false && child !== undefined)
      .map((child) => (typeof child === 'string' ? printable(child) : child)),
  );
}

/** A string is the class. A function is a listener, and `false` leaves its attribute out. */
export function assign(element: Element, attributes: string | Attributes): void {
  const entries = Object.entries(
    typeof attributes === 'string' ? { class: attributes } : attributes,
  );
  for (const [name, value] of entries) {
    if (typeof value === 'function') element.addEventListener(name, value as EventListener);
    else if (value === false || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, `${value}`);
  }
}

function made<E extends Element>(
  element: E,
  attributes: string | Attributes,
  children: Child[],
): E {
  assign(element, attributes);
  fill(element, ...children);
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
