// The events of a mouse, in Chromium's order. https://w3c.github.io/uievents/#events-mouseevents
import { document, jsdom } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';
import { clientRect } from '../layout/geometry.ts';
import { innermostAt } from '../layout/hit-test.ts';
import { fireInput } from './device.ts';
import type { Gesture } from './play.ts';

const POINTER = { pointerId: 1, pointerType: 'mouse', isPrimary: true };

/** The element under the mouse, then its ancestors. */
let hovered: ElementImpl[] = [];
let position = {};

function lineOf(element: ElementImpl | null): ElementImpl[] {
  const line = [];
  for (let each = element; each; each = each.parentElement) line.push(each);
  return line;
}

function send(target: ElementImpl, type: string, init: object = {}): boolean {
  const travels = !/enter|leave/.test(type);
  const isPointer = /^(pointer|click)/.test(type);
  const which = /down|up|click/.test(type) ? 1 : 0;
  const common = { bubbles: travels, cancelable: travels, composed: travels, view: globalThis };
  const members = { ...common, ...position, which, ...(isPointer && POINTER), ...init };
  return fireInput(target, type, members, isPointer ? 'PointerEvent' : 'MouseEvent');
}

export function hover(aim: ElementImpl): void {
  const { left, top, width, height } = clientRect(aim);
  const [clientX, clientY] = [Math.floor(left + width / 2), Math.floor(top + height / 2)];
  position = { clientX, clientY, screenX: clientX, screenY: clientY };
  const element = innermostAt(aim, clientX, clientY);
  const [before, now] = [hovered.filter((each) => each.isConnected), lineOf(element)];
  hovered = now;
  for (const device of before[0] === element ? [] : ['pointer', 'mouse']) {
    if (before[0]) send(before[0], `${device}out`, { relatedTarget: element });
    for (const each of before.filter((each) => !now.includes(each))) {
      send(each, `${device}leave`, { relatedTarget: element });
    }
    const arrival = { relatedTarget: before[0] ?? null };
    send(element, `${device}over`, arrival);
    for (const each of now.filter((each) => !before.includes(each)).reverse()) {
      send(each, `${device}enter`, arrival);
    }
  }
  send(element, 'pointermove', { button: -1 });
  send(element, 'mousemove');
}

/** A disabled control gets pointer events, but no mouse events for its buttons. */
function isInert(element: ElementImpl): boolean {
  const control = element.closest('button, input, select, textarea');
  return control !== null && jsdom.forms.isDisabled(control);
}

export function* click(element: ElementImpl): Gesture {
  hover(element);
  // A listener may remove the element, and the mouse is then over what held it.
  const target = () => hovered.find((each) => each.isConnected) ?? element;
  yield ['mousedown', 0];
  const pressed = target();
  const hasMouseEvents = send(pressed, 'pointerdown', { buttons: 1 });
  const sendsMouse = () => hasMouseEvents && !isInert(target());
  if (!sendsMouse() || send(pressed, 'mousedown', { buttons: 1, detail: 1 })) {
    jsdom.focusing.focusingSteps(hovered.find(jsdom.focusing.isFocusableAreaElement) ?? document);
  }
  yield ['click', 0];
  send(target(), 'pointerup');
  if (sendsMouse()) send(target(), 'mouseup', { detail: 1 });
  if (pressed.isConnected && !isInert(pressed)) send(pressed, 'click', { detail: 1 });
}

/** The click that a key or a form's implicit submission stands for. */
export function activate(element: ElementImpl): void {
  if (!isInert(element)) send(element, 'click', { pointerId: -1, pointerType: '' });
}
