import type { Moment } from '../model/moment.ts';
import { type Child, el } from '../widgets/dom.ts';

/** A part of the page that shows one thing about a moment. */
export interface Panel {
  element: HTMLElement;
  show(moment: Moment): void;
}

export function card(name: string, title: string, body: Child[], ...tools: Child[]): HTMLElement {
  return el(
    'section',
    `card ${name}`,
    el('div', 'card-head', el('h2', {}, title), ...tools),
    ...body,
  );
}

/** A card's body that scrolls, which a keyboard can do only if it can be focused. */
export function scroller(label: string): HTMLElement {
  return el('div', { class: 'scroller', tabindex: 0, role: 'group', 'aria-label': label });
}
