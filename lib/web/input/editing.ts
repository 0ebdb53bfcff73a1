// What typing does to a field. https://w3c.github.io/input-events/
import { fire } from '../dom/events.ts';
import { hooks } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';

interface Field extends ElementImpl {
  type: string;
  value: string;
  selectionStart: number | null;
  selectionEnd: number | null;
  _selectionStart: number;
  _selectionEnd: number;
}

const TEXT_TYPES = /^(text|textarea|search|url|tel|password|email|number)$/;

/** The field that the user has changed, with its value before that. */
let edited: { field: Field; before: string } | undefined;
/** A number or an address is not a valid value until it is complete, so its text is kept here. */
let draft: { field: Field; text: string; value: string } | undefined;

const isField = (element: ElementImpl): element is Field =>
  /^(input|textarea)$/.test(element.localName) && TEXT_TYPES.test((element as Field).type);

export function isEditable(element: ElementImpl): boolean {
  if (isField(element)) return !element.hasAttribute('readonly');
  return element.closest('[contenteditable]:not([contenteditable=false])') !== null;
}

/** Fires `change` if the user has changed a field since the last time. */
export function commit(): void {
  const { field, before } = edited ?? {};
  edited = undefined;
  if (field?.isConnected && field.value !== before) fire(field, 'change', { bubbles: true });
}

Object.assign(hooks, { commitEdit: commit });

function textOf(element: ElementImpl): string {
  if (!isField(element)) return element.textContent;
  return draft?.field === element && draft.value === element.value ? draft.text : element.value;
}

/** The text before the selection, in it and after it. Without a selection the caret is last. */
function split(element: ElementImpl): [string, string, string] {
  const text = textOf(element);
  const { selectionStart, selectionEnd } = element as Field;
  const [start, end] = [selectionStart ?? text.length, selectionEnd ?? text.length];
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

const withoutLast = (text: string) => text.replace(/.$/su, '');
const withoutFirst = (text: string) => text.replace(/^./su, '');

/** False if a listener cancelled it. */
export function edit(element: ElementImpl, inputType: string, data: string | null = null): boolean {
  if (!isEditable(element)) return true;
  const init = { bubbles: true, composed: true, inputType, data };
  if (!fire(element, 'beforeinput', { ...init, cancelable: true }, 'InputEvent')) return false;
  let [head, selected, tail] = split(element);
  if (inputType === 'insertLineBreak' && element.localName === 'input') return true;
  if (inputType.startsWith('insert')) head += data ?? '\n';
  else if (!selected && inputType.endsWith('Backward')) head = withoutLast(head);
  else if (!selected) tail = withoutFirst(tail);

  const text = head + tail;
  const tooLong = data !== null && text.length > Number(element.getAttribute('maxlength') ?? NaN);
  if (tooLong || text === textOf(element)) return true;
  if (isField(element)) {
    if (edited?.field !== element) edited = { field: element, before: element.value };
    element.value = text;
    element._selectionStart = element._selectionEnd = head.length;
    draft = { field: element, text, value: element.value };
  } else {
    element.textContent = text;
  }
  fire(element, 'input', init, 'InputEvent');
  return true;
}

/** `how` is the name of a key, or `All` to select everything. */
export function moveCaret(element: ElementImpl, how: string): void {
  if (!isField(element)) return;
  const [head, selected, tail] = split(element);
  const { length } = head + selected + tail;
  const caret = new Map([
    ['ArrowLeft', (selected ? head : withoutLast(head)).length],
    ['ArrowRight', length - (selected ? tail : withoutFirst(tail)).length],
    ['Home', 0],
    ['End', length],
    ['All', length],
  ]).get(how);
  if (caret === undefined) return;
  element._selectionStart = how === 'All' ? 0 : caret;
  element._selectionEnd = caret;
}
