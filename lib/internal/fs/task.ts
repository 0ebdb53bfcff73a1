// Each operation is written once, as a function that checks its arguments and returns a task.
// The synchronous, callback and promise APIs differ only in how they run that task.
import { overtakesQueues } from '../loop/run.ts';
import { nextTick } from '../loop/ticks.ts';
import { watching } from '../loop/watchers.ts';
import { fileError, type SystemError } from '../system-error.ts';

/** Runs at once without `done`, and in the pool with it. A negative result is an errno. */
export type Native = (done: ((result: unknown) => void) | undefined, ...args: unknown[]) => unknown;

/** One system call. */
export class Call<T = void> {
  declare readonly syscall: string;
  declare readonly native: Native;
  declare readonly args: unknown[];
  declare private path: unknown;
  declare private dest: unknown;
  declare private convert: ((result: never) => T) | undefined;
  declare private tolerated: readonly number[] | undefined;

  constructor(syscall: string, native: Native, ...args: unknown[]) {
    this.syscall = syscall;
    this.native = native;
    this.args = args;
    this.path = undefined;
    this.dest = undefined;
    this.convert = undefined;
    this.tolerated = undefined;
  }

  /** The paths that an error names. */
  naming(path: unknown, dest?: unknown): this {
    this.path = path;
    this.dest = dest;
    return this;
  }

  /** Without this, the call has no value. */
  giving<Raw, U>(convert: (result: Raw) => U): Call<U> {
    const call = this as unknown as Call<U>;
    call.convert = convert;
    return call;
  }

  /** These errors become `undefined`, which is far cheaper than catching them. */
  tolerating(errnos: readonly number[]): Call<T | undefined> {
    this.tolerated = errnos;
    return this;
  }

  start(done?: (result: unknown) => void): unknown {
    const { args } = this;
    return this.native(done, args[0], args[1], args[2], args[3], args[4]);
  }

  finish(result: unknown): T {
    if (typeof result !== 'number' || result >= 0) return this.convert?.(result as never) as T;
    if (this.tolerated?.includes(result)) return undefined as T;
    throw fileError(result, this.syscall, this.path?.toString(), this.dest?.toString());
  }
}

/** Yields tasks, lists of tasks that may run together, and promises if it is run asynchronously. */
export type Steps<T = void> = Generator<unknown, T, unknown>;
export type Task<T = void> = Call<T> | Steps<T>;

/** `yield* step(task)` is `yield task` with its type. */
export function* step<T>(task: Task<T> | Promise<T>): Steps<T> {
  return (yield task) as T;
}

/** A task that makes no call. */
// biome-ignore lint/correctness/useYield: it has no steps.
export function* settled<T>(outcome: () => T): Steps<T> {
  return outcome();
}

export function runSync<T>(task: Task<T>): T {
  if (task instanceof Call) return task.finish(task.start());
  let next = task.next();
  while (!next.done) {
    let value: unknown;
    try {
      const wanted = next.value as Task | Task[];
      value = Array.isArray(wanted) ? wanted.map(runSync) : runSync(wanted);
    } catch (error) {
      next = task.throw(error);
      continue;
    }
    next = task.next(value);
  }
  return next.value;
}

type Settle = (outcome: never) => void;

function startCall(call: Call<unknown>, succeed: Settle, fail: Settle): void {
  call.start((result) => {
    let value: unknown;
    try {
      value = call.finish(result);
    } catch (error) {
      return fail(error as never);
    }
    succeed(value as never);
  });
}

/** Waits for all of them, even after a failure, so that none is left changing files. */
function startAll(tasks: Task<unknown>[], succeed: Settle, fail: Settle): void {
  const values: unknown[] = [];
  const errors: unknown[] = [];
  let left = tasks.length + 1;
  const finishOne = () => {
    if (--left > 0) return;
    if (errors.length > 0) fail(errors[0] as never);
    else succeed(values as never);
  };
  const keep = (list: unknown[], index: number, outcome: unknown) => {
    list[index] = outcome;
    finishOne();
  };
  tasks.forEach((task, index) => {
    start(
      task,
      (value) => keep(values, index, value),
      (error) => keep(errors, errors.length, error),
    );
  });
  finishOne();
}

function startSteps(steps: Steps<unknown>, succeed: Settle, fail: Settle): void {
  const advance = (failed: boolean, outcome: unknown) => {
    let next: IteratorResult<unknown>;
    try {
      next = failed ? steps.throw(outcome) : steps.next(outcome);
    } catch (error) {
      return fail(error as never);
    }
    if (next.done) succeed(next.value as never);
    else start(next.value, resume, interrupt);
  };
  const resume = (value: unknown) => advance(false, value);
  const interrupt = (error: unknown) => advance(true, error);
  resume(undefined);
}

function start(wanted: unknown, succeed: Settle, fail: Settle): void {
  if (wanted instanceof Call) startCall(wanted, succeed, fail);
  else if (Array.isArray(wanted)) startAll(wanted, succeed, fail);
  else if (wanted instanceof Promise) wanted.then(succeed as Callback, fail as Callback);
  else startSteps(wanted as Steps, succeed, fail);
}

/** An error made in a completion has no frames of the program's. One made here has its `await`s. */
async function withAwaitingFrames(error: Error): Promise<never> {
  // The second turn comes after the caller's promise has been chained to this one.
  await await undefined;
  Error.captureStackTrace(error, withAwaitingFrames);
  throw error;
}

export function runAsPromise<T>(task: Task<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    // Node's result takes two more microtasks to arrive, which shows only if others are waiting.
    const succeed = (value: T) => resolve(overtakesQueues() ? Promise.resolve(value) : value);
    start(task, succeed, (error: SystemError) => {
      if (error?.errno < 0) resolve(withAwaitingFrames(error));
      else reject(error);
    });
  });
}

/** Never calls back before it has returned. */
export function runWithCallback<T>(task: Task<T>, callback: Callback): void {
  let returned = false;
  const answer = (...outcome: unknown[]) => {
    if (!returned) return nextTick(callback, ...outcome);
    watching.calling?.(callback);
    callback(...outcome);
  };
  start(task, (value) => (value === undefined ? answer(null) : answer(null, value)), answer);
  returned = true;
}
