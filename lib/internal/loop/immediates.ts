// `setImmediate`. The callbacks wait here in order; the loop counts them and says when each runs.
import { type AsyncContext, getAsyncContext, setAsyncContext } from '../async-context.ts';
import { validateFunction } from '../validate.ts';
import { callWith, keepArguments } from './arguments.ts';
import { counts, IMMEDIATES_QUEUED, IMMEDIATES_REFERENCED } from './shared.ts';
import { watching } from './watchers.ts';

// Storing a new object in an old one costs V8 a write barrier, so the queue's ends are moved to a
// new object every so often.
const RENEWAL = 1023;
let queue = { first: null as Immediate | null, last: null as Immediate | null, added: 0 };

export class Immediate {
  declare _idleNext: Immediate | null;
  declare _onImmediate: Callback | null;
  declare _argv: unknown[] | undefined;
  declare _destroyed: boolean;
  declare _referenced: boolean;
  declare _context: AsyncContext;

  constructor(callback: Callback, args: unknown[] | undefined) {
    this._idleNext = null;
    this._onImmediate = callback;
    this._argv = args;
    this._destroyed = false;
    this._referenced = true;
    this._context = getAsyncContext();
  }

  ref(): this {
    if (!this._destroyed) setReferenced(this, true);
    return this;
  }

  unref(): this {
    setReferenced(this, false);
    return this;
  }

  hasRef(): boolean {
    return this._referenced;
  }

  [Symbol.dispose](): void {
    clearImmediate(this);
  }
}

function setReferenced(immediate: Immediate, referenced: boolean): void {
  if (immediate._referenced === referenced) return;
  immediate._referenced = referenced;
  counts[IMMEDIATES_REFERENCED] += referenced ? 1 : -1;
}

export function setImmediate(callback: Callback, ...args: unknown[]): Immediate {
  validateFunction(callback, 'callback');
  const immediate = new Immediate(callback, keepArguments(args));
  if (watching.active) immediate._onImmediate = watching.wrap(callback, 'Immediate', immediate);
  if (++queue.added === RENEWAL) queue = { first: queue.first, last: queue.last, added: 0 };
  if (queue.last === null) queue.first = immediate;
  else queue.last._idleNext = immediate;
  queue.last = immediate;
  counts[IMMEDIATES_QUEUED]++;
  counts[IMMEDIATES_REFERENCED]++;
  return immediate;
}

export function clearImmediate(immediate: unknown): void {
  if (!(immediate instanceof Immediate) || immediate._destroyed) return;
  immediate._destroyed = true;
  immediate._onImmediate = null;
  setReferenced(immediate, false);
  if (watching.active) watching.finished(immediate);
}

export function nextImmediateIsCleared(): boolean {
  return queue.first!._destroyed;
}

/** Takes the oldest immediate off the queue, and calls it unless it was cleared. */
export function runImmediate(): void {
  const immediate = queue.first!;
  queue.first = immediate._idleNext;
  if (queue.first === null) queue.last = null;
  immediate._idleNext = null;
  if (immediate._destroyed) return;
  immediate._destroyed = true;
  setReferenced(immediate, false);
  setAsyncContext(immediate._context);
  try {
    if (immediate._argv === undefined) immediate._onImmediate!();
    else callWith(immediate._onImmediate!, immediate, immediate._argv);
  } finally {
    immediate._onImmediate = null;
    if (watching.active) watching.finished(immediate);
  }
}
