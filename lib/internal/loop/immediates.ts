// `setImmediate`. The callbacks wait here in order; the loop counts them and says when each runs.
import { type AsyncContext, getAsyncContext, setAsyncContext } from '../async-context.ts';
import { validateFunction } from '../validate.ts';
import { counts, IMMEDIATES_QUEUED, IMMEDIATES_REFERENCED } from './shared.ts';
import { watching } from './watchers.ts';

let first: Immediate | null = null;
let last: Immediate | null = null;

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
  const immediate = new Immediate(callback, args.length === 0 ? undefined : [...args]);
  if (watching.active) immediate._onImmediate = watching.wrap(callback, 'Immediate', immediate);
  if (last === null) first = immediate;
  else last._idleNext = immediate;
  last = immediate;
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
  return first!._destroyed;
}

/** Takes the oldest immediate off the queue, and calls it unless it was cleared. */
export function runImmediate(): void {
  const immediate = first!;
  first = immediate._idleNext;
  if (first === null) last = null;
  immediate._idleNext = null;
  if (immediate._destroyed) return;
  immediate._destroyed = true;
  setReferenced(immediate, false);
  setAsyncContext(immediate._context);
  try {
    if (immediate._argv === undefined) immediate._onImmediate!();
    else immediate._onImmediate!(...immediate._argv);
  } finally {
    immediate._onImmediate = null;
    if (watching.active) watching.finished(immediate);
  }
}
