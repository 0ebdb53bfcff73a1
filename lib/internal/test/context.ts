// The objects that a test's and a suite's functions are given.
import { assertions as builtinAssertions, checkTruthy } from '../assert/assertions.ts';
import { clock } from '../clock.ts';
import { codedError, invalidArgType } from '../errors.ts';
import { clearTimeout, setTimeout, TIMEOUT_MAX } from '../loop/timers.ts';
import { process } from '../process/object.ts';
import { validateFunction, validateNumber, validateObject, validateUint32 } from '../validate.ts';
import { addHook, define } from './define.ts';
import { MockTracker } from './mock/tracker.ts';
import type { Limits, Test } from './test.ts';

const snapshots = () => load<typeof import('./snapshots.ts')>('./snapshots.ts');

/** The members of `t.assert`. Each is called with the test's context as `this`. */
export const assertions = new Map<string, Callback>([
  ...(Object.entries(builtinAssertions) as [string, Callback][]),
  [
    'snapshot',
    function (value, options) {
      snapshots().matchSnapshot(this.fullName, value, options);
    },
  ],
  ['fileSnapshot', (value, path, options) => snapshots().matchFileSnapshot(value, path, options)],
]);

export class SuiteContext {
  readonly #test: Test;

  constructor(test: Test) {
    this.#test = test;
  }

  get signal() {
    return this.#test.signal;
  }

  get name(): string {
    return this.#test.definition.name;
  }

  get fullName(): string {
    const names = this.#test.lineage().map(({ definition }) => definition.name);
    return names.slice(1).join(' > ') || names[0];
  }

  get filePath(): string | undefined {
    return process.argv[1];
  }

  get error(): Error | null {
    return this.#test.error ?? null;
  }

  get passed(): boolean {
    return !this.#test.error;
  }

  diagnostic(message: unknown): void {
    this.#test.diagnostics.push(String(message));
  }
}

export class TestContext extends SuiteContext {
  readonly #test: Test;
  #assert: Record<string, Callback> | undefined;
  #mock: MockTracker | undefined;
  #planned = false;
  #counted = 0;
  #onCount = () => {};

  constructor(test: Test) {
    super(test);
    this.#test = test;
    const { plan } = test.definition.options;
    if (plan !== undefined) this.plan(plan);
  }

  #count(): void {
    this.#counted++;
    this.#onCount();
  }

  get assert(): Record<string, Callback> {
    const counting = (check: Callback) => {
      const counted = (...args: unknown[]): unknown => {
        this.#count();
        // `ok` quotes the line that called it, which must be the test's.
        return check === builtinAssertions.ok
          ? checkTruthy(undefined, counted, args)
          : check.apply(this, args);
      };
      return counted;
    };
    this.#assert ??= Object.fromEntries(
      assertions.entries().map(([name, check]) => [name, counting(check)]),
    );
    return this.#assert;
  }

  get mock(): MockTracker {
    if (!this.#mock) this.#test.cleanups.push(() => this.#mock!.reset());
    this.#mock ??= new MockTracker();
    return this.#mock;
  }

  /** Expects `count` assertions and subtests. `wait` allows time for them after the function ends. */
  plan(count: number, options: { wait?: boolean | number } = {}): void {
    if (this.#planned)
      throw codedError(Error, 'ERR_TEST_FAILURE', 'cannot set plan more than once');
    validateUint32(count, 'count');
    validateObject(options, 'options');
    const { wait = false } = options;
    if (typeof wait === 'number') validateNumber(wait, 'options.wait', 0, TIMEOUT_MAX);
    else if (typeof wait !== 'boolean')
      throw invalidArgType('options.wait', ['boolean', 'number'], wait);
    this.#planned = true;
    this.#counted = 0;
    this.#test.checks.push(async () => {
      if (wait && this.#counted < count) {
        const { promise, resolve } = Promise.withResolvers<void>();
        const timer = wait === true ? undefined : setTimeout(resolve, wait);
        this.#onCount = () => this.#counted >= count && resolve();
        await promise;
        clearTimeout(timer);
      }
      if (this.#counted !== count)
        throw `plan expected ${count} assertions but received ${this.#counted}`;
    });
  }

  runOnly(value: unknown): void {
    this.#test.runOnly = Boolean(value);
  }

  skip(message?: string): void {
    this.#test.skip = message || true;
  }

  todo(message?: string): void {
    this.#test.todo = message || true;
  }

  test(...args: unknown[]): Promise<void> {
    this.#count();
    return this.#test.add(define('test', args, TestContext.prototype.test)).ended;
  }

  before(body: unknown, options?: Limits): void {
    addHook(this.#test, 'before', body, options);
  }

  after(body: unknown, options?: Limits): void {
    addHook(this.#test, 'after', body, options);
  }

  beforeEach(body: unknown, options?: Limits): void {
    addHook(this.#test, 'beforeEach', body, options);
  }

  afterEach(body: unknown, options?: Limits): void {
    addHook(this.#test, 'afterEach', body, options);
  }

  /** Calls `condition` until it does not throw. */
  waitFor(
    condition: unknown,
    options: { interval?: number; timeout?: number } = {},
  ): Promise<unknown> {
    validateFunction(condition, 'condition');
    validateObject(options, 'options');
    const { interval = 50, timeout = 1000 } = options;
    validateNumber(interval, 'options.interval', 0, TIMEOUT_MAX);
    validateNumber(timeout, 'options.timeout', 0, TIMEOUT_MAX);
    const { promise, resolve, reject } = Promise.withResolvers();
    let last: ErrorOptions | undefined;
    const deadline = clock.now() + timeout;
    const limit = setTimeout(() => reject(new Error('waitFor() timed out', last)), timeout);
    const poll = () =>
      Promise.try(condition).then(resolve, (cause: unknown) => {
        last = { cause };
        if (clock.now() + interval < deadline) setTimeout(poll, interval);
      });
    poll();
    return promise.finally(() => clearTimeout(limit));
  }
}
