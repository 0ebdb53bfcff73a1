import type { EventEmitter } from '../../internal/events/emitter.ts';

export class ElectronEvent {
  defaultPrevented = false;

  preventDefault(): void {
    this.defaultPrevented = true;
  }
}

/** Emits an event object and then `args`. False if a listener prevented the default. */
export function announce(target: EventEmitter, name: string, ...args: unknown[]): boolean {
  const event = new ElectronEvent();
  target.emit(name, event, ...args);
  return !event.defaultPrevented;
}

export const destroyedError = (): Error => new TypeError('Object has been destroyed');
