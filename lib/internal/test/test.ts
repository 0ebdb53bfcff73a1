// One test or suite, or the root of a file: its subtests, its hooks and its run.
import { AsyncLocalStorage } from '../async-hooks/storage.ts';
import { clock } from '../clock.ts';
import { invalidArgType } from '../errors.ts';
import { AbortController } from '../events/abort.ts';
import { clearTimeout, setTimeout, TIMEOUT_MAX } from '../loop/timers.ts';
import { type Signal, validateAbortSignal, validateNumber, validateUint32 } from '../validate.ts';
import { type Location, type TestFailure, testFailure } from './events.ts';

export interface Limits {
  timeout?: number;
  signal?: Signal;
}

export interface TestOptions extends Limits {
  concurrency?: number | boolean;
  only?: boolean;
  skip?: boolean | string;
  todo?: boolean | string;
  expectFailure?: unknown;
  plan?: number;
}

export interface Definition {
  kind: 'test' | 'suite' | 'root';
  name: string;
  body: Callback;
  options: TestOptions;
  location: Location;
}

/** What a file's tests need from whoever runs them. */
export interface Harness {
  includes(test: Test): boolean;
  /** The object that a test's function and hooks are given. */
  contextFor(test: Test): object;
  onProgress(): void;
}

export type HookName = 'before' | 'after' | 'beforeEach' | 'afterEach';
type Hook = Limits & { body: Callback };

/** The test whose code is running, or scheduled what is running. */
export const currentTest = new AsyncLocalStorage<Test>();

export function validateLimits({ timeout, signal }: Limits): void {
  validateAbortSignal(signal, 'options.signal');
  if (timeout != null && timeout !== Infinity)
    validateNumber(timeout, 'options.timeout', 0, TIMEOUT_MAX);
}

const orphaned = () =>
  testFailure('test did not finish before its parent and was cancelled', 'cancelledByParent');

function concurrencyOf(given: unknown, inherited: number): number {
  if (given == null) return inherited;
  if (typeof given === 'boolean') return given ? Infinity : 1;
  if (typeof given !== 'number')
    throw invalidArgType('options.concurrency', ['boolean', 'number'], given);
  validateUint32(given, 'options.concurrency', 1);
  return given;
}

/** A function with a second parameter ends when it calls that, and any other when it settles. */
async function invoke(body: Callback, context: object, fail: (failure: TestFailure) => void) {
  if (body.length < 2) return void (await body.call(context, context));
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let calls = 0;
  const result = body.call(context, context, (error: unknown) => {
    if (++calls === 2)
      fail(testFailure('callback invoked multiple times', 'multipleCallbackInvocations'));
    if (error) reject(error);
    else resolve();
  });
  if (result instanceof Promise) {
    fail(testFailure('passed a callback but also returned a Promise', 'callbackAndPromisePresent'));
  }
  await Promise.all([promise, result]);
}

export class Test {
  readonly definition: Definition;
  readonly parent: Test | undefined;
  readonly harness: Harness;
  readonly children: Test[] = [];
  readonly hooks: Record<HookName, Hook[]> = {
    before: [],
    after: [],
    beforeEach: [],
    afterEach: [],
  };
  readonly diagnostics: string[] = [];
  /** Checks that run after the test's function, such as its plan's. */
  readonly checks: (() => unknown)[] = [];
  /** Run last, however the test ends. */
  readonly cleanups: (() => void)[] = [];
  readonly timeout: number | undefined;
  readonly concurrency: number;
  state: 'waiting' | 'running' | 'finished' | 'omitted' = 'waiting';
  skip: boolean | string | undefined;
  todo: boolean | string | undefined;
  runOnly = false;
  /** Whether a subtest, or one of its own, is marked `only`. */
  holdsOnly = false;
  error: TestFailure | undefined;
  duration = 0;

  readonly #ended = Promise.withResolvers<void>();
  #context: object | undefined;
  #controller: AbortController | undefined;
  /** A suite's function, while it is still adding tests. */
  #building: Promise<unknown> | undefined;
  /** The `before` hooks under way, which subtests wait for. */
  #setup: Promise<unknown> | undefined;
  /** Ends the wait for the function or hook that is running. */
  #interrupts = new Set<() => void>();
  #started = 0;
  #active = 0;
  #open = false;

  constructor(definition: Definition, harness: Harness, parent?: Test) {
    const { options } = definition;
    validateLimits(options);
    this.definition = definition;
    this.harness = harness;
    this.parent = parent;
    this.timeout = options.timeout ?? parent?.timeout;
    this.concurrency = concurrencyOf(options.concurrency, parent?.concurrency ?? 1);
    this.skip = options.skip === '' || options.skip || undefined;
    this.todo = options.todo === '' || options.todo || (parent?.todo && true);
  }

  get context(): object {
    this.#context ??= this.harness.contextFor(this);
    return this.#context;
  }

  get signal(): Signal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  get ended(): Promise<void> {
    return this.#ended.promise;
  }

  get isIdle(): boolean {
    return this.#active === 0 && this.#started === this.children.length;
  }

  /** This test and those above it, outermost first. */
  lineage(): Test[] {
    return [...(this.parent?.lineage() ?? []), this];
  }

  add(definition: Definition): Test {
    const child = new Test(definition, this.harness, this);
    this.children.push(child);
    if (definition.options.only) for (const test of this.lineage()) test.holdsOnly = true;
    if (definition.kind === 'suite' && !child.skip) child.#build();
    this.#startChildren();
    return child;
  }

  addHook(name: HookName, hook: Hook): void {
    const isLate = name === 'before' && this.state === 'running';
    if (!isLate) return void this.hooks[name].push(hook);
    const run = () => this.#runHooks([hook], this.context, true);
    this.#setup = this.#setup ? this.#setup.then(run) : run();
  }

  /** Lets subtests start. */
  open(): void {
    this.#open = true;
    this.#startChildren();
  }

  /** Fails the test and stops waiting for its code. Its `after` hooks still run. */
  fail(failure: TestFailure): void {
    this.error ??= failure;
    for (const interrupt of this.#interrupts) interrupt();
  }

  cancel(failure: TestFailure): void {
    if (this.state === 'finished' || this.state === 'omitted') return;
    this.fail(failure);
    this.#controller?.abort();
    this.#cancelChildren();
  }

  /** The tests and hooks that something is waiting on, and that wait on no subtest themselves. */
  stalled(): Test[] {
    const inner = this.children
      .filter(({ state }) => state !== 'finished')
      .flatMap((child) => child.stalled());
    return inner.length > 0 || this.#interrupts.size === 0 ? inner : [this];
  }

  runAfterHooks(): Promise<void> {
    return this.#runHooks(this.hooks.after.splice(0), this.context, false);
  }

  #cancelChildren(): void {
    for (const child of this.children) {
      if (child.state === 'waiting' || child.state === 'running') child.cancel(orphaned());
    }
  }

  #build(): void {
    const { body } = this.definition;
    const own = this.#attempt(() => body.call(this.context, this.context), {}, 'testCodeFailure');
    this.#building = own.then(() => Promise.all(this.children.map((child) => child.#building)));
  }

  #startChildren(): void {
    while (this.#open && this.#active < this.concurrency && this.#started < this.children.length) {
      this.#active++;
      this.children[this.#started++].#run().then(() => {
        this.#active--;
        this.harness.onProgress();
        this.#startChildren();
      });
    }
  }

  /** Waits for `work` until it settles, its limits are reached or the test fails. */
  #attempt(work: () => unknown, { timeout, signal }: Limits, failureType: string): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const abort = () => this.cancel(testFailure(signal!.reason, 'testAborted'));
    const expire = () =>
      this.cancel(testFailure(`test timed out after ${timeout}ms`, 'testTimeoutFailure'));
    const timer =
      timeout == null || timeout === Infinity ? undefined : setTimeout(expire, timeout).unref();
    const stop = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      this.#interrupts.delete(stop);
      resolve();
    };
    this.#interrupts.add(stop);
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    else {
      currentTest
        .run(this, async () => work())
        .then(stop, (error: unknown) => {
          if (this.#interrupts.has(stop)) this.error ??= testFailure(error, failureType);
          stop();
        });
    }
    return promise;
  }

  async #runHooks(hooks: Hook[], context: object, isSetup: boolean): Promise<void> {
    for (const hook of hooks) {
      if (isSetup && this.error) return;
      await this.#attempt(
        () => invoke(hook.body, context, (failure) => this.fail(failure)),
        hook,
        'hookFailed',
      );
    }
  }

  async #awaitChildren(): Promise<void> {
    this.open();
    // The list may grow meanwhile.
    for (const child of this.children) await child.ended;
  }

  async #runBody(): Promise<void> {
    const { kind, body } = this.definition;
    this.open();
    if (kind === 'test') await invoke(body, this.context, (failure) => this.fail(failure));
    await this.#awaitChildren();
    for (const check of this.checks) await check();
  }

  async #execute(): Promise<void> {
    const { kind, options } = this.definition;
    const above = kind === 'test' ? this.parent!.lineage() : [];
    const setup = [...above.flatMap(({ hooks }) => hooks.beforeEach), ...this.hooks.before];
    if (setup.length > 0) await this.#runHooks(setup, this.context, true);
    // A suite's timeout is for each of its tests, unless it is the suite's own.
    const timeout = kind === 'test' ? this.timeout : options.timeout;
    if (!this.error)
      await this.#attempt(
        () => this.#runBody(),
        { timeout, signal: options.signal },
        'testCodeFailure',
      );
    this.#cancelChildren();
    await this.#awaitChildren();
    this.#judge();
    await this.#runHooks(
      above.reverse().flatMap(({ hooks }) => hooks.afterEach),
      this.context,
      false,
    );
    await this.runAfterHooks();
  }

  #judge(): void {
    const failed = this.children.filter(
      (child) => child.state === 'finished' && child.error && !child.todo,
    ).length;
    if (failed > 0)
      this.error ??= testFailure(
        `${failed} subtest${failed > 1 ? 's' : ''} failed`,
        'subtestsFailed',
      );
    if (!this.definition.options.expectFailure) return;
    this.error = this.error
      ? undefined
      : testFailure('test was expected to fail but passed', 'expectedFailure');
  }

  async #run(): Promise<void> {
    const parent = this.parent!;
    if (this.#building) await this.#building;
    if (parent.#setup) await parent.#setup;
    if (this.harness.includes(this)) {
      const start = clock.now();
      this.state = 'running';
      this.harness.onProgress();
      if (parent.error) this.cancel(parent.parent ? orphaned() : parent.error);
      if (this.error || this.skip) {
        this.#cancelChildren();
        await this.#awaitChildren();
      } else await this.#execute();
      for (const cleanup of this.cleanups) cleanup();
      this.duration = clock.now() - start;
      this.state = 'finished';
      this.#controller?.abort();
    } else this.state = 'omitted';
    this.#ended.resolve();
  }
}
