// Opening and closing a `<dialog>`.
// https://html.spec.whatwg.org/multipage/interactive-elements.html#the-dialog-element
import { DOMException } from '../../internal/dom-exception.ts';
import { queueAnimationEvent } from '../rendering/animation-timeline.ts';
import { Event, fire } from './events.ts';
import { document, implOf, jsdom, wrapperOf } from './jsdom.ts';
import { defineMembers, prototypeOf } from './members.ts';
import type { ElementImpl } from './types.ts';

const { focusingSteps, isFocusableAreaElement } = jsdom.focusing;
const returnValues = new WeakMap<object, string>();
/** The open modal dialogs, oldest first, with what had the focus before each. */
const modals = new Map<ElementImpl, ElementImpl | null>();

function show(dialog: ElementImpl): void {
  if (dialog.hasAttribute('open')) return;
  dialog.setAttribute('open', '');
  const stops = dialog
    ._descendantsToArray((node) => 'localName' in node)
    .filter(isFocusableAreaElement);
  const first = stops.find((each) => each.hasAttribute('autofocus')) ?? stops[0];
  if (first) focusingSteps(first);
}

function close(dialog: ElementImpl, value?: unknown): void {
  if (!dialog.hasAttribute('open')) return;
  if (value !== undefined) returnValues.set(dialog, `${value}`);
  dialog.removeAttribute('open');
  if (modals.has(dialog)) focusingSteps(modals.get(dialog) ?? document, document);
  modals.delete(dialog);
  // Chromium fires this from the next frame.
  queueAnimationEvent(wrapperOf(dialog), new Event('close'));
}

function requestClose(dialog: ElementImpl, value?: unknown): void {
  if (dialog.hasAttribute('open') && fire(dialog, 'cancel', { cancelable: true }))
    close(dialog, value);
}

/** What the Escape key does. */
export function cancelModal(): void {
  const topmost = [...modals.keys()].at(-1);
  if (topmost) requestClose(topmost, '');
}

defineMembers<object>(prototypeOf('HTMLDialogElement'), {
  show() {
    show(implOf(this));
  },
  showModal() {
    const dialog = implOf<ElementImpl>(this);
    if (modals.has(dialog) && dialog.hasAttribute('open')) return;
    if (dialog.hasAttribute('open') || !dialog.isConnected) {
      throw new DOMException('The dialog is open, or not in a document.', 'InvalidStateError');
    }
    modals.set(dialog, document.activeElement);
    show(dialog);
  },
  close(value: unknown = undefined) {
    close(implOf(this), value);
  },
  requestClose(value: unknown = undefined) {
    requestClose(implOf(this), value);
  },
  get returnValue() {
    return returnValues.get(implOf(this)) ?? '';
  },
  set returnValue(value: string) {
    returnValues.set(implOf(this), `${value}`);
  },
});
