// A time that moves only when a test says so, with the timers that wait on it.
import { TIMEOUT_MAX } from '../../loop/timers.ts';

/** Has the methods of both a `Timeout` and an `Immediate`. */
export class MockTimer {
  readonly #clock: MockClock;
  readonly id: number;
  readonly run: () => void;
  /** Below zero for an immediate, which goes before any timer. */
  readonly delay: number;
  readonly repeats: boolean;
  dueAt = 0;
  #referenced = true;

  constructor(clock: MockClock, id: number, run: () => void, delay: number, repeats: boolean) {
    this.#clock = clock;
    this.id = id;
    this.run = run;
    this.delay = delay;
    this.repeats = repeats;
  }

  hasRef(): boolean {
    return this.#referenced;
  }

  ref(): this {
    this.#referenced = true;
    return this;
  }

  unref(): this {
    this.#referenced = false;
    return this;
  }

  refresh(): this {
    this.#clock.arm(this);
    return this;
  }

  close(): this {
    this.#clock.cancel(this);
    return this;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }
}

export class MockClock {
  now: number;
  readonly #pending = new Map<number, MockTimer>();
  /** The pending timers, with the next one last. */
  readonly #order: MockTimer[] = [];
  #lastId = 0;

  constructor(now: number) {
    this.now = now;
  }

  /** The latest moment for which a timer is set. */
  get horizon(): number {
    return Math.max(this.#order[0]?.dueAt ?? 0, this.now);
  }

  add(run: () => void, given: unknown, repeats = false): MockTimer {
    const delay = Number(given) > TIMEOUT_MAX ? 1 : Math.max(Number(given) || 0, repeats ? 1 : 0);
    return this.arm(new MockTimer(this, ++this.#lastId, run, delay, repeats));
  }

  addImmediate(run: () => void): MockTimer {
    return this.arm(new MockTimer(this, ++this.#lastId, run, -1, false));
  }

  /** Where `timer` is in the order, or belongs. */
  #placeOf(timer: MockTimer): number {
    let [low, high] = [0, this.#order.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const other = this.#order[middle];
      if ((other.dueAt - timer.dueAt || other.id - timer.id) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  arm(timer: MockTimer, from = this.now): MockTimer {
    this.cancel(timer);
    timer.dueAt = from + timer.delay;
    this.#order.splice(this.#placeOf(timer), 0, timer);
    this.#pending.set(timer.id, timer);
    return timer;
  }

  /** Takes a timer or its number. False if it is not pending on this clock. */
  cancel(handle: unknown): boolean {
    const timer = this.#pending.get(handle instanceof MockTimer ? handle.id : (handle as number));
    if (!timer || (typeof handle === 'object' && timer !== handle)) return false;
    this.#pending.delete(timer.id);
    this.#order.splice(this.#placeOf(timer), 1);
    return true;
  }

  /** As in Node, a callback sees the time at the end of the step, not its own deadline. */
  advance(ms: number): void {
    this.now += ms;
    for (
      let timer = this.#order.at(-1);
      timer && timer.dueAt <= this.now;
      timer = this.#order.at(-1)
    ) {
      this.cancel(timer);
      if (timer.repeats) this.arm(timer, timer.dueAt);
      timer.run();
    }
  }

  clear(): void {
    this.#pending.clear();
    this.#order.length = 0;
  }
}
