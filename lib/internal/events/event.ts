// `Event` and `CustomEvent`.

import { clock } from '../clock.ts';
import { invalidThis, missingArgs } from '../errors.ts';
import { validateObject } from '../validate.ts';
import { defineConstants, defineInterface } from '../web-interface.ts';
import type { EventTarget } from './event-target.ts';

export interface EventInit {
  bubbles?: boolean;
  cancelable?: boolean;
  composed?: boolean;
}

const BUBBLES = 1;
const CANCELABLE = 2;
const COMPOSED = 4;
const CANCELED = 8;
const STOPPED = 16;
const TRUSTED = 32;
export const STOPPED_AT_ONCE = 64;
export const DISPATCHING = 128;
export const IN_PASSIVE_LISTENER = 256;

/** What a target needs of an event, and programs cannot reach. */
export const events = {} as {
  is(value: unknown): value is Event;
  has(event: Event, flag: number): boolean;
  set(event: Event, flag: number, on: boolean): void;
  aim(event: Event, target: EventTarget): void;
};

export class Event {
  #type: string;
  #flags = 0;
  #target: EventTarget | null = null;
  #timeStamp = clock.peek();

  static {
    events.is = (value): value is Event =>
      typeof value === 'object' && value !== null && #type in value;
    events.has = (event, flag) => (event.#flags & flag) !== 0;
    events.set = (event, flag, on) => {
      event.#flags = on ? event.#flags | flag : event.#flags & ~flag;
    };
    events.aim = (event, target) => {
      event.#target = target;
      event.#flags |= DISPATCHING;
    };
  }

  constructor(type: string, options: EventInit | null | undefined = undefined) {
    if (arguments.length === 0) throw missingArgs('type');
    if (options != null) {
      if (typeof options !== 'function' && !Array.isArray(options)) {
        validateObject(options, 'options');
      }
      if (options.bubbles) this.#flags |= BUBBLES;
      if (options.cancelable) this.#flags |= CANCELABLE;
      if (options.composed) this.#flags |= COMPOSED;
    }
    this.#type = `${type}`;
  }

  initEvent(type: string, bubbles = false, cancelable = false): void {
    if (arguments.length === 0) throw missingArgs('type');
    if (has(this, DISPATCHING)) return;
    this.#type = `${type}`;
    events.set(this, BUBBLES, bubbles);
    events.set(this, CANCELABLE, cancelable);
  }

  stopImmediatePropagation(): void {
    checked(this).#flags |= STOPPED | STOPPED_AT_ONCE;
  }

  preventDefault(): void {
    if (has(this, CANCELABLE) && !has(this, IN_PASSIVE_LISTENER)) this.#flags |= CANCELED;
  }

  get target(): EventTarget | null {
    return checked(this).#target;
  }

  get currentTarget(): EventTarget | null {
    return has(this, DISPATCHING) ? this.#target : null;
  }

  get srcElement(): EventTarget | null {
    return checked(this).#target;
  }

  get type(): string {
    return checked(this).#type;
  }

  get cancelable(): boolean {
    return has(this, CANCELABLE);
  }

  get defaultPrevented(): boolean {
    return has(this, CANCELED);
  }

  get timeStamp(): number {
    return checked(this).#timeStamp;
  }

  composedPath(): EventTarget[] {
    return has(this, DISPATCHING) ? [this.#target!] : [];
  }

  get returnValue(): boolean {
    return !has(this, CANCELED);
  }

  get bubbles(): boolean {
    return has(this, BUBBLES);
  }

  get composed(): boolean {
    return has(this, COMPOSED);
  }

  get eventPhase(): number {
    return has(this, DISPATCHING) ? PHASES.AT_TARGET : PHASES.NONE;
  }

  get cancelBubble(): boolean {
    return has(this, STOPPED);
  }

  set cancelBubble(stop: boolean) {
    checked(this).#flags |= stop ? STOPPED : 0;
  }

  stopPropagation(): void {
    checked(this).#flags |= STOPPED;
  }

  get isTrusted(): boolean {
    return has(this, TRUSTED);
  }
}

function checked(event: Event): Event {
  if (!events.is(event)) throw invalidThis('Event');
  return event;
}

const has = (event: Event, flag: number) => events.has(checked(event), flag);

/** Marks an event as one that the runtime itself raised. */
export function trusted<Kind extends Event>(event: Kind): Kind {
  events.set(event, TRUSTED, true);
  return event;
}

export class CustomEvent extends Event {
  #detail: unknown;

  constructor(type: string, options: (EventInit & { detail?: unknown }) | undefined = undefined) {
    if (arguments.length === 0) throw missingArgs('type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail(): unknown {
    if (!(#detail in Object(this))) throw invalidThis('CustomEvent');
    return this.#detail;
  }
}

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };
defineInterface(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp']);
defineConstants(Event, PHASES);
defineInterface(CustomEvent);
