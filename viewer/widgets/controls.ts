import { assign, el, svg } from './dom.ts';

/** Strokes on a grid of 24 by 24. */
const ICONS = {
  loop: 'M19.5 9A8 8 0 1 0 20 13M20 4v5h-5',
  first: 'M6 5v14M18 5l-8 7 8 7z',
  previous: 'M15 5l-7 7 7 7',
  play: 'M8 5l11 7-11 7z',
  pause: 'M8 5v14M16 5v14',
  next: 'M9 5l7 7-7 7',
  last: 'M18 5v14M6 5l8 7-8 7z',
  zoomIn: 'M5 12h14M12 5v14',
  zoomOut: 'M5 12h14',
  fit: 'M4 6v12M20 6v12M8 12h8M10 9l-3 3 3 3M14 9l3 3-3 3',
  link: 'M9 17H7A5 5 0 0 1 7 7h2M15 7h2a5 5 0 0 1 0 10h-2M8 12h8',
  theme: 'M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z',
  help: 'M8.5 8.5A3.5 3.5 0 1 1 13.5 12c-1 .6-1.5 1.2-1.5 2.5M12 19v.1',
};
type Icon = keyof typeof ICONS;

export function icon(name: Icon): SVGElement {
  const attributes = { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': true };
  return svg('svg', attributes, svg('path', { d: ICONS[name] }));
}

export function setIcon(button: HTMLElement, name: Icon, label: string): void {
  assign(button, { 'aria-label': label, title: label });
  button.replaceChildren(icon(name));
}

export function iconButton(name: Icon, label: string, click: () => void): HTMLButtonElement {
  const button = el('button', { class: 'icon-button', click });
  setIcon(button, name, label);
  return button;
}

export function checkbox(label: string, change: (checked: boolean) => void) {
  const input = el('input', { type: 'checkbox', change: () => change(input.checked) });
  return { input, element: el('label', 'checkbox', input, label) };
}

/** Buttons of which one is pressed. */
export function switcher(
  label: string,
  choices: Record<string, string>,
  choose: (choice: string) => void,
) {
  const buttons = Object.entries(choices).map(([value, text]) =>
    el('button', { value, click: () => choose(value) }, text),
  );
  return {
    element: el('div', { class: 'switcher', role: 'group', 'aria-label': label }, ...buttons),
    show(choice: string) {
      for (const button of buttons) button.ariaPressed = `${button.value === choice}`;
    },
  };
}
