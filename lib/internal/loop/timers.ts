// `setTimeout` and `setInterval`. The loop orders the timers and names each by a slot; this file
// keeps the callback that belongs to each slot.
import { type AsyncContext, getAsyncContext, setAsyncContext } from '../async-context.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateFunction } from '../validate.ts';
import { callWith, keepArguments } from './arguments.ts';
import { nativeLoop } from './shared.ts';
import { watching } from './watchers.ts';

export const TIMEOUT_MAX = 2 ** 31 - 1;
const { arm, armFrom, cancel, cancelRunning, restart, setReferenced, timerStart } = nativeLoop;

// What a timer's `_slot` holds when it has no slot.
const RUNNING = -1;
const DONE = -2;

const bySlot: (Timeout | undefined)[] = [undefined];
/** Only timers that were turned into numbers, and can still fire. */
const byId = new Map<string, Timeout>();
const ids = new WeakMap<Timeout, number>();
let lastId = 0;
let running: Timeout | undefined;

export class Timeout {
  /** The delay, or -1 once cleared. */
  declare _idleTimeout: number;
  declare _onTimeout: Callback | null;
  declare _slot: number;
  declare _context: AsyncContext;
  declare _timerArgs: unknown[] | undefined;
  declare _repeat: number | null;
  declare _referenced: boolean;

  // Most timers inherit these, which makes them a third smaller.
  static {
    Object.assign(Timeout.prototype, { _timerArgs: undefined, _repeat: null, _referenced: true });
  }

  constructor(callback: Callback, delay: number, args: unknown[] | undefined, repeats: boolean) {
    this._idleTimeout = delay;
    this._onTimeout = callback;
    this._slot = DONE;
    this._context = getAsyncContext();
    if (args !== undefined) this._timerArgs = args;
    if (repeats) this._repeat = delay;
  }

  get _destroyed(): boolean {
    return this._slot === DONE;
  }

  refresh(): this {
    if (this._idleTimeout < 0) return this;
    if (this._slot >= 0) {
      restart(this._slot, running !== undefined);
    } else {
      if (this._slot === DONE) this._context = getAsyncContext();
      if (ids.has(this)) byId.set(String(ids.get(this)), this);
      if (this._onTimeout) watching.rearming?.(this._onTimeout, this._idleTimeout);
      schedule(this, timerStart());
    }
    return this;
  }

  ref(): this {
    if (!this._referenced && this._slot >= 0) setReferenced(this._slot, true);
    this._referenced = true;
    return this;
  }

  unref(): this {
    if (this._referenced && this._slot >= 0) setReferenced(this._slot, false);
    this._referenced = false;
    return this;
  }

  hasRef(): boolean {
    return this._referenced;
  }

  close(): this {
    clearTimeout(this);
    return this;
  }

  [Symbol.dispose](): void {
    clearTimeout(this);
  }

  [Symbol.toPrimitive](): number {
    if (!ids.has(this)) ids.set(this, ++lastId);
    if (this._slot !== DONE) byId.set(String(ids.get(this)), this);
    return ids.get(this)!;
  }
}

function schedule(timer: Timeout, start: number): void {
  timer._slot = armFrom(start, timer._idleTimeout, timer._referenced, timer._repeat !== null);
  bySlot[timer._slot] = timer;
}

function finish(timer: Timeout): void {
  timer._slot = DONE;
  if (lastId > 0 && ids.has(timer)) byId.delete(String(ids.get(timer)));
  if (watching.active) watching.finished(timer);
}

const warned = new Set<string>();

function warnOnce(name: string, problem: string): void {
  if (!warned.has(name)) emitWarning(`${problem}\nTimeout duration was set to 1.`, name);
  // An overflow is a likely bug wherever it happens, so each one is reported.
  if (name !== 'TimeoutOverflowWarning') warned.add(name);
}

function oddDelay(given: unknown): number {
  if (given === undefined) return 1;
  const delay = (given as number) * 1;
  if (delay >= 1 && delay <= TIMEOUT_MAX) return delay;
  if (delay > TIMEOUT_MAX) {
    warnOnce('TimeoutOverflowWarning', `${delay} does not fit into a 32-bit signed integer.`);
  } else if (delay < 0) {
    warnOnce('TimeoutNegativeWarning', `${delay} is a negative number.`);
  } else if (Number.isNaN(delay)) {
    warnOnce('TimeoutNaNWarning', 'NaN is not a number.');
  }
  return 1;
}

function toDelay(given: unknown): number {
  if (given === 0) return 1;
  return typeof given === 'number' && given >= 1 && given <= TIMEOUT_MAX ? given : oddDelay(given);
}

export function setTimeout(callback: Callback, delay?: unknown, ...args: unknown[]): Timeout {
  validateFunction(callback, 'callback');
  const duration = toDelay(delay);
  const timer = new Timeout(callback, duration, keepArguments(args), false);
  if (watching.active) timer._onTimeout = watching.wrap(callback, 'Timeout', timer);
  const slot = arm(duration | 0);
  timer._slot = slot;
  bySlot[slot] = timer;
  return timer;
}

export function setInterval(callback: Callback, delay?: unknown, ...args: unknown[]): Timeout {
  validateFunction(callback, 'callback');
  const timer = new Timeout(callback, toDelay(delay), keepArguments(args), true);
  if (watching.active) timer._onTimeout = watching.wrap(callback, 'Timeout', timer);
  schedule(timer, timerStart());
  return timer;
}

export function clearTimeout(handle: unknown): void {
  const isId = typeof handle === 'number' || typeof handle === 'string';
  const timer = isId ? byId.get(String(handle)) : handle;
  if (!(timer instanceof Timeout)) return;
  const slot = timer._slot;
  timer._onTimeout = null;
  timer._idleTimeout = -1;
  if (slot >= 0) {
    cancel(slot, running !== undefined);
    bySlot[slot] = undefined;
  } else if (slot === RUNNING) {
    cancelRunning();
  }
  if (slot !== DONE) finish(timer);
}

export function clearInterval(handle: unknown): void {
  clearTimeout(handle);
}

/** Unreferenced timers count too. */
export function hasPendingTimers(): boolean {
  return bySlot.some(Boolean);
}

/** Whether the running timer counts among the things that hold the loop. */
export function runningTimerIsReferenced(): boolean {
  return running?._slot === RUNNING && running._referenced;
}

export function runTimer(slot: number): void {
  const timer = bySlot[slot]!;
  bySlot[slot] = undefined;
  timer._slot = RUNNING;
  // An interval counts from the start of its callback, however long that takes.
  const began = timer._repeat ? timerStart() : -1;
  setAsyncContext(timer._context);
  running = timer;
  try {
    if (!timer._onTimeout) timer._idleTimeout = -1;
    else if (timer._timerArgs === undefined) timer._onTimeout();
    else callWith(timer._onTimeout, timer, timer._timerArgs);
  } finally {
    running = undefined;
    if (timer._slot === RUNNING) {
      if (timer._repeat && timer._idleTimeout !== -1) {
        timer._idleTimeout = timer._repeat;
        schedule(timer, began < 0 ? timerStart() : began);
      } else {
        finish(timer);
      }
    }
  }
}
