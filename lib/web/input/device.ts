// What the events of all devices share: each carries the time at which the user acted.
import { clock } from '../../internal/clock.ts';
import { interfaceOf } from '../dom/jsdom.ts';
import type { EventImpl, TargetImpl } from '../dom/types.ts';
import { noteInput } from '../performance/frame-record.ts';

/** The input that is being handled, or else the next. A click or a key is discrete. */
export const input = { arrival: 0, isDiscrete: false, isWaiting: false };

/** False if a listener cancelled it. */
export function fireInput(target: TargetImpl, type: string, init: object, kind: string): boolean {
  const event = interfaceOf<EventImpl>(kind).createImpl(globalThis, [type, init], {
    isTrusted: true,
  });
  event.timeStamp = Math.min(event.timeStamp, input.arrival);
  noteInput(event.timeStamp);
  return target._dispatch(event);
}

/** `navigator.scheduling`. https://wicg.github.io/is-input-pending/ */
export const scheduling = {
  isInputPending: (options?: { includeContinuous?: boolean }): boolean =>
    clock.now() >= input.arrival &&
    input.isWaiting &&
    (input.isDiscrete || !!options?.includeContinuous),
};
