// Joins the tests of one file to the process: its errors, the end of its loop and its exit code.
import { clock } from '../clock.ts';
import { inspect } from '../inspect.ts';
import { hasOption, option } from '../launch.ts';
import { setImmediate } from '../loop/immediates.ts';
import { nextTick } from '../loop/ticks.ts';
import { clearTimeout, hasPendingTimers, setTimeout, type Timeout } from '../loop/timers.ts';
import { process } from '../process/object.ts';
import { createAnnouncer } from './announcer.ts';
import { SuiteContext, TestContext } from './context.ts';
import { Tally, testFailure } from './events.ts';
import { createFilter } from './filter.ts';
import { openReporters } from './reporters/open.ts';
import { CHILD_VARIABLE } from './settings.ts';
import { currentTest, type Harness, Test } from './test.ts';
import { sendToRunner } from './wire.ts';

/** How long a test may wait on unreferenced timers alone, such as `AbortSignal.timeout`'s. */
const GRACE_MS = 5000;
const STALLED = 'Promise resolution is still pending but the event loop has already resolved';

class FileHarness implements Harness {
  readonly root: Test;
  readonly includes: Harness['includes'];
  readonly #tally: Tally;
  readonly #announce: () => void;
  readonly #start = clock.now();
  #grace: Timeout | undefined;
  #tearingDown = false;
  #finished = false;

  constructor() {
    const isChild = process.env[CHILD_VARIABLE] !== undefined;
    // What this file starts in its turn reports for itself.
    delete process.env[CHILD_VARIABLE];
    const requiresOnly = hasOption('--test-only');
    this.includes = createFilter(requiresOnly || !isChild, requiresOnly);
    this.#tally = new Tally(isChild ? sendToRunner : openReporters());
    const options = { timeout: Number(option('--test-timeout')) || undefined };
    this.root = new Test({ kind: 'root', name: '<root>', body() {}, options, location: {} }, this);
    this.root.state = 'running';
    this.#announce = createAnnouncer(this.root, this.#tally.emit);
    process.on('uncaughtException', (error: unknown) => this.#blame(error, 'uncaughtException'));
    process.on('unhandledRejection', (error: unknown) => this.#blame(error, 'unhandledRejection'));
    process.on('beforeExit', () => this.#onEmptyLoop());
    // The rest of the file may still add hooks, or mark a test `only`.
    nextTick(() => Promise.resolve().then(() => this.root.open()));
  }

  contextFor(test: Test): object {
    return test.definition.kind === 'suite' ? new SuiteContext(test) : new TestContext(test);
  }

  onProgress(): void {
    clearTimeout(this.#grace);
    this.#grace = undefined;
    this.#announce();
    if (!this.#tally.success) process.exitCode = 1;
    // `after` may be what closes a server, so it cannot wait for the loop to empty. It waits one
    // turn, for a file that awaits each test before it defines the next.
    if (this.root.isIdle) setImmediate(() => this.root.isIdle && this.#tearDown());
  }

  async #tearDown(): Promise<void> {
    if (this.#tearingDown) return;
    this.#tearingDown = true;
    await this.root.runAfterHooks();
    this.#tearingDown = false;
    if (!hasOption('--test-force-exit')) return;
    this.#finish();
    process.exit();
  }

  #complain(message: string): void {
    this.root.diagnostics.push(message);
    this.#tally.success = false;
    process.exitCode = 1;
    if (this.#finished) this.#tellDiagnostics();
  }

  #blame(error: unknown, event: string): void {
    const test = currentTest.getStore();
    if (test && test.state !== 'finished') {
      test.fail(testFailure(error, event));
      return;
    }
    const source = test
      ? `Test "${test.definition.name}" had ended when its code`
      : 'Code outside any test';
    this.#complain(`Error: ${source} caused an ${event}: ${inspect(error)}`);
  }

  #onEmptyLoop(): void {
    const stalled = this.root.stalled();
    if (stalled.length > 0 && !this.#grace && hasPendingTimers()) {
      this.#grace = setTimeout(() => {}, GRACE_MS);
    } else if (stalled.length > 0) {
      for (const test of stalled) test.cancel(testFailure(STALLED, 'cancelledByParent'));
      setImmediate(() => {});
    } else if (this.root.hooks.after.length > 0) {
      setImmediate(() => this.#tearDown());
    } else this.#finish();
  }

  #tellDiagnostics(): void {
    for (const message of this.root.diagnostics.splice(0)) {
      this.#tally.emit({ type: 'test:diagnostic', data: { nesting: 0, message } });
    }
  }

  #finish(): void {
    if (this.#finished) return;
    const { error } = this.root;
    if (error) this.#complain(`Error: A hook outside any suite failed: ${inspect(error.cause)}`);
    this.#finished = true;
    this.#tellDiagnostics();
    this.#tally.finish(clock.now() - this.#start);
  }
}

let harness: FileHarness | undefined;

/** The test or suite that a new test or hook belongs to. */
export function enclosingTest(): Test {
  harness ??= new FileHarness();
  const test = currentTest.getStore();
  return test && test.state !== 'finished' ? test : harness.root;
}
