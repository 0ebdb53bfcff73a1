// What a run of tests tells its reporters. The shapes are those of Node's `TestsStream`.
import { codedError } from '../errors.ts';
import { inspect } from '../inspect.ts';

export interface Location {
  file?: string;
  line?: number;
  column?: number;
}

export type TestFailure = Error & { code: string; failureType: string };

export interface Result extends Location {
  name: string;
  nesting: number;
  testNumber: number;
  skip?: boolean | string;
  todo?: boolean | string;
  details: { duration_ms: number; type: 'test' | 'suite'; error?: TestFailure };
}

export type Counts = Record<
  'tests' | 'suites' | 'passed' | 'failed' | 'cancelled' | 'skipped' | 'todo' | 'topLevel',
  number
>;

export type TestEvent =
  | { type: 'test:start'; data: Location & { name: string; nesting: number } }
  | { type: 'test:pass' | 'test:fail'; data: Result }
  | { type: 'test:plan'; data: { nesting: number; count: number } }
  | { type: 'test:diagnostic'; data: Location & { nesting: number; message: string } }
  | { type: 'test:stdout' | 'test:stderr'; data: { file: string; message: string } }
  | { type: 'test:summary'; data: { success: boolean; counts: Counts; duration_ms: number } };

export type Emit = (event: TestEvent) => void;

/** `cause` is what the test threw, or a sentence of the runner's own. */
export function testFailure(cause: unknown, failureType: string): TestFailure {
  const message =
    typeof cause === 'string' ? cause : Error.isError(cause) ? cause.message : inspect(cause);
  return Object.assign(codedError(Error, 'ERR_TEST_FAILURE', `${message}`), { failureType, cause });
}

const CANCELLATIONS = ['cancelledByParent', 'testAborted', 'testTimeoutFailure'];

function outcomeOf({ skip, todo, details: { error } }: Result): keyof Counts {
  if (skip && !error) return 'skipped';
  if (todo) return 'todo';
  if (!error) return 'passed';
  return CANCELLATIONS.includes(error.failureType) ? 'cancelled' : 'failed';
}

/** Counts the results that pass through it, and ends the run with their totals. */
export class Tally {
  readonly #next: Emit;
  readonly counts: Counts = {
    tests: 0,
    suites: 0,
    passed: 0,
    failed: 0,
    cancelled: 0,
    skipped: 0,
    todo: 0,
    topLevel: 0,
  };
  success = true;

  constructor(next: Emit) {
    this.#next = next;
  }

  emit: Emit = (event) => {
    if (event.type === 'test:pass' || event.type === 'test:fail') {
      const { data } = event;
      if (data.nesting === 0) data.testNumber = ++this.counts.topLevel;
      if (data.details.error && !data.todo) this.success = false;
      if (data.details.type === 'suite') this.counts.suites++;
      else {
        this.counts.tests++;
        this.counts[outcomeOf(data)]++;
      }
    }
    this.#next(event);
  };

  finish(duration: number): void {
    const { counts, success } = this;
    this.#next({ type: 'test:plan', data: { nesting: 0, count: counts.topLevel } });
    this.#next({ type: 'test:summary', data: { success, counts, duration_ms: duration } });
  }
}
