// `AbortController` and `AbortSignal`.
//
// A signal from `any` asks its sources when it is read, and they know of it only while it has
// listeners. So a long-lived source never accumulates the signals that were derived from it.
import { DOMException } from '../dom-exception.ts';
import { illegalConstructor, invalidArgType, invalidThis } from '../errors.ts';
import { validateUint32 } from '../validate.ts';
import { defineInterface } from '../web-interface.ts';
import { Event, trusted } from './event.ts';
import { defineEventHandler, EventTarget, listenersChanged, targets } from './event-target.ts';

/** How a timer refers to its signal: strongly only while someone would hear of the abort. */
interface Deadline {
  weak: WeakRef<AbortSignal>;
  strong: AbortSignal | undefined;
}

const PERMIT = Symbol('permit');
/** A timer this short lets go of its signal before a full collection is likely to. */
const NOT_WORTH_COLLECTING = 1000;
const timers = () => load<typeof import('../loop/timers.ts')>('../loop/timers.ts');
let abandonedTimers: FinalizationRegistry<unknown> | undefined;
/** Orders the making and the aborting of signals. */
let lastMoment = 0;
let abort: (signal: AbortSignal, reason: unknown) => void;

const defaultReason = () => new DOMException('This operation was aborted', 'AbortError');
export const timeoutReason = () =>
  new DOMException('The operation was aborted due to timeout', 'TimeoutError');

/** Stands for a timeout's reason until it is read. Most never are, and an error is slow to make. */
class UnreadTimeout {
  #reason: unknown;

  static resolve(reason: unknown): unknown {
    if (typeof reason !== 'object' || reason === null || !(#reason in reason)) return reason;
    reason.#reason ??= timeoutReason();
    return reason.#reason;
  }
}

function expire(signal: AbortSignal | undefined): void {
  if (signal) abort(signal, new UnreadTimeout());
}

const expireIfAlive = ({ weak }: Deadline) => expire(weak.deref());

export class AbortSignal extends EventTarget {
  #madeAt = ++lastMoment;
  /** Zero until it is aborted. */
  #abortedAt = 0;
  #reason: unknown;
  #sources: AbortSignal[] | undefined;
  #followers: Set<AbortSignal> | undefined;
  #deadline: Deadline | undefined;
  declare onabort: Callback | null;

  static {
    abort = (signal, reason) => signal.#abort(reason);
  }

  constructor(permit: unknown = undefined) {
    if (permit !== PERMIT) throw illegalConstructor();
    super();
    targets.setLimit(this, 0);
  }

  static abort(reason: unknown = defaultReason()): AbortSignal {
    const signal = new AbortSignal(PERMIT);
    signal.#abort(reason);
    return signal;
  }

  static timeout(delay: number): AbortSignal {
    validateUint32(delay, 'delay');
    const signal = new AbortSignal(PERMIT);
    const { setTimeout, clearTimeout } = timers();
    if (delay <= NOT_WORTH_COLLECTING) {
      setTimeout(expire, delay, signal).unref();
      return signal;
    }
    signal.#deadline = { weak: new WeakRef(signal), strong: undefined };
    abandonedTimers ??= new FinalizationRegistry(clearTimeout);
    abandonedTimers.register(signal, setTimeout(expireIfAlive, delay, signal.#deadline).unref());
    return signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    if (typeof signals !== 'object' || typeof signals?.[Symbol.iterator] !== 'function') {
      throw invalidArgType('signals', 'Iterable', signals);
    }
    const given = [...signals];
    given.forEach((each, index) => {
      if (!AbortSignal.#is(each)) throw invalidArgType(`signals[${index}]`, 'AbortSignal', each);
    });
    const aborted = given.find((each) => each.aborted);
    if (aborted) return AbortSignal.abort(aborted.#reason);
    const signal = new AbortSignal(PERMIT);
    signal.#sources = [...new Set(given.flatMap((each) => each.#sources ?? each))];
    return signal;
  }

  static #is(value: unknown): boolean {
    return typeof value === 'object' && value !== null && #reason in value;
  }

  static #isAborted(signal: AbortSignal): boolean {
    if (!AbortSignal.#is(signal)) throw invalidThis('AbortSignal');
    if (signal.#sources) signal.#askSources(signal.#sources);
    return signal.#abortedAt !== 0;
  }

  get aborted(): boolean {
    return AbortSignal.#isAborted(this);
  }

  get reason(): unknown {
    return AbortSignal.#isAborted(this) ? UnreadTimeout.resolve(this.#reason) : undefined;
  }

  throwIfAborted(): void {
    if (AbortSignal.#isAborted(this)) throw UnreadTimeout.resolve(this.#reason);
  }

  override [listenersChanged](type: string, count: number): void {
    if (type !== 'abort') return;
    this.#holdIfHeard();
    if (this.#sources && !AbortSignal.#isAborted(this)) this.#follow(count > 0);
  }

  #follow(follows: boolean): void {
    for (const source of this.#sources!) {
      source.#followers ??= new Set();
      if (follows) source.#followers.add(this);
      else source.#followers.delete(this);
      source.#holdIfHeard();
    }
  }

  #holdIfHeard(): void {
    if (!this.#deadline) return;
    const isHeard = targets.count(this, 'abort') > 0 || this.#followers?.size;
    this.#deadline.strong = isHeard ? this : undefined;
  }

  #askSources(sources: AbortSignal[]): void {
    for (const source of sources) {
      if (source.#abortedAt === 0) continue;
      if (this.#abortedAt !== 0 && this.#abortedAt < source.#abortedAt) continue;
      this.#abortedAt = source.#abortedAt;
      this.#reason = source.#reason;
    }
    if (this.#abortedAt === 0) return;
    this.#follow(false);
    this.#sources = undefined;
  }

  #abort(reason: unknown): void {
    if (this.#abortedAt !== 0) return;
    this.#abortedAt = ++lastMoment;
    this.#reason = reason;
    const followers = this.#followers && [...this.#followers].sort((a, b) => a.#madeAt - b.#madeAt);
    // Each has left its other sources before any listener can abort one of those.
    followers?.forEach(AbortSignal.#isAborted);
    announce(this);
    followers?.forEach(announce);
  }
}

function announce(signal: AbortSignal): void {
  if (targets.count(signal, 'abort') > 0) signal.dispatchEvent(trusted(new Event('abort')));
}

export class AbortController {
  #signal: AbortSignal | undefined;

  get signal(): AbortSignal {
    this.#signal ??= new AbortSignal(PERMIT);
    return this.#signal;
  }

  abort(reason: unknown = undefined): void {
    this.#signal ??= new AbortSignal(PERMIT);
    if (!this.#signal.aborted) abort(this.#signal, reason === undefined ? defaultReason() : reason);
  }
}

defineEventHandler(AbortSignal.prototype, 'abort');
defineInterface(AbortSignal, ['aborted']);
defineInterface(AbortController, ['signal']);
