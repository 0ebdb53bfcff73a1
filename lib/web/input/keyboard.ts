// The events of a key, and what the key then does.
// https://w3c.github.io/uievents/#events-keyboard-event-order
import { cancelModal } from '../dom/dialog.ts';
import { fire } from '../dom/events.ts';
import { document, jsdom } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';
import { fireInput } from './device.ts';
import { commit, edit, isEditable, moveCaret } from './editing.ts';
import { type Key, keyOf, MODIFIERS, namesIn } from './keys.ts';
import { activate } from './mouse.ts';
import type { Gesture } from './play.ts';

interface FormImpl extends ElementImpl {
  _getSubmittableElementNodes(): ElementImpl[];
  requestSubmit(): void;
}

interface SelectImpl extends ElementImpl {
  selectedIndex: number;
  item(index: number): ElementImpl | null;
}

/** A quick typist's gap between two key events, in milliseconds. */
const GAP = 2;
const BUTTONS = 'button, summary, input:is([type=button], [type=submit], [type=reset])';

const held: Record<string, boolean> = {};
const focused = () => document.activeElement ?? document.documentElement!;

function send(type: string, key: Key, codes: object = {}): boolean {
  const common = { bubbles: true, cancelable: true, composed: true, view: globalThis };
  const init = { ...common, ...held, ...key, which: key.keyCode, ...codes };
  return fireInput(focused(), type, init, 'KeyboardEvent');
}

function submitImplicitly(field: ElementImpl & { form?: FormImpl | null }): void {
  const controls = field.form?._getSubmittableElementNodes() ?? [];
  const button = controls.find(jsdom.forms.isSubmitButton);
  const fields = controls.filter((each) => each.localName === 'input' && isEditable(each));
  if (button) activate(button);
  else if (fields.length === 1) field.form!.requestSubmit();
}

function enter(target: ElementImpl): void {
  if (target.matches(`${BUTTONS}, a[href]`)) {
    activate(target);
  } else if (edit(target, 'insertLineBreak') && target.localName === 'input') {
    commit();
    submitImplicitly(target);
  }
}

function tab(from: ElementImpl): void {
  const isStop = (element: ElementImpl) =>
    element.matches('a, button, input, select, textarea, summary, [tabindex], [contenteditable]') &&
    !(Number(element.getAttribute('tabindex')) < 0) &&
    jsdom.focusing.isFocusableAreaElement(element);
  const elements = document._descendantsToArray((node) => 'localName' in node);
  if (held.shiftKey) elements.reverse();
  jsdom.focusing.focusingSteps(elements.slice(elements.indexOf(from) + 1).find(isStop) ?? document);
}

function stepOption(select: SelectImpl, step: number): void {
  let index = select.selectedIndex + step;
  while (select.item(index)?.matches(':disabled')) index += step;
  if (!select.item(index)) return;
  select.selectedIndex = index;
  for (const type of ['input', 'change']) fire(select, type, { bubbles: true });
}

function keyDown(key: Key): void {
  const text = key.key === 'Enter' ? '\r' : key.key;
  const isCommand = held.ctrlKey || held.metaKey || held.altKey;
  if (key.key === 'Backspace') {
    edit(focused(), 'deleteContentBackward');
  } else if (key.key === 'Delete') {
    edit(focused(), 'deleteContentForward');
  } else if (key.key === 'Escape') {
    cancelModal();
  } else if (/^Arrow(Up|Down)$/.test(key.key) && focused().localName === 'select') {
    stepOption(focused() as SelectImpl, key.key === 'ArrowUp' ? -1 : 1);
  } else if (key.key === 'Tab') {
    tab(focused());
  } else if ([...text].length > 1 || isCommand) {
    moveCaret(focused(), isCommand && text === 'a' ? 'All' : text);
  } else {
    const code = text.codePointAt(0);
    if (!send('keypress', key, { keyCode: code, charCode: code, which: code })) return;
    if (key.key === 'Enter') enter(focused());
    else edit(focused(), 'insertText', text);
  }
}

export function* insert(text: string): Gesture {
  yield ['type', GAP];
  edit(focused(), 'insertText', text);
}

/** Presses and releases a key, or a chord such as `Shift+Tab`, in whatever has the focus. */
export function* press(chord: string): Gesture {
  const keys = namesIn(chord).map(keyOf);
  let allowed = true;
  for (const key of keys) {
    yield ['keydown', GAP];
    if (key.key in MODIFIERS) held[MODIFIERS[key.key]] = true;
    allowed = send('keydown', key);
    if (allowed) keyDown(key);
  }
  for (const key of keys.reverse()) {
    yield ['keyup', GAP];
    if (key.key in MODIFIERS) held[MODIFIERS[key.key]] = false;
    if (!send('keyup', key) || !allowed || key.key !== ' ') continue;
    if (focused().matches(`${BUTTONS}, [type=checkbox], [type=radio]`)) activate(focused());
  }
}
