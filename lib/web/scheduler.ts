// `scheduler.postTask` and `scheduler.yield`. https://wicg.github.io/scheduling-apis/
import {
  type AsyncContext,
  getAsyncContext,
  setAsyncContext,
  valueIn,
  withValue,
} from '../internal/async-context.ts';
import { defineInterface } from '../internal/web-interface.ts';
import { PERMIT, requireFunction, requirePermit } from './checks.ts';
import { toSignal } from './dom/events.ts';
import type { SignalImpl } from './dom/types.ts';
import { callPage, type Invoker, pageWatcher } from './loop/calls.ts';
import { PRIORITIES, type Priority, Source, webLoop } from './loop/native.ts';
import { cancelTask, NO_SLOT, register, type Task } from './loop/tasks.ts';
import { type PrioritySource, prioritySourceOf, toPriority } from './task-signal.ts';

/** What a task passes on, through its promises, to `scheduler.yield()`. */
class Scheduling {
  readonly context: AsyncContext = withValue(undefined, Scheduling, this);
  readonly source: Pick<PrioritySource, 'priority'> & Partial<PrioritySource>;
  readonly signal: SignalImpl | undefined;

  constructor(source: Scheduling['source'], signal?: SignalImpl) {
    this.source = source;
    this.signal = signal;
  }
}

const PLAIN = Object.fromEntries(
  Object.keys(PRIORITIES).map((name) => [name, new Scheduling({ priority: name as Priority })]),
);

const NO_ARGUMENTS: unknown[] = [];
const taskInvoker: Invoker<Callback> = (task) => [
  'user-callback',
  'SchedulerPostTaskCallback',
  task,
];

/** Without a callback, it is the continuation of a task that yielded. */
class PostedTask implements Task {
  slot = NO_SLOT;
  repeats = false;
  #scheduling: Scheduling;
  #callback: Callback | undefined;
  #outcome = Promise.withResolvers<unknown>();
  #result: unknown;
  #threw = false;
  #detach: (() => void) | undefined;

  constructor(scheduling: Scheduling, callback?: Callback) {
    this.#scheduling = scheduling;
    this.#callback = callback;
  }

  post(delay: number): Promise<unknown> {
    const { signal } = this.#scheduling;
    if (signal?.aborted) return Promise.reject(signal.reason);
    const label = this.#callback ? 'scheduler.postTask' : 'scheduler.yield';
    if (this.#callback) pageWatcher.timing?.(this.#callback, delay > 0 ? delay : -1);
    this.slot = webLoop.queueTask(Source.scheduler, label, this.#rank(), delay);
    register(this);
    if (signal) this.#follow(signal);
    return this.#outcome.promise;
  }

  run(): void {
    setAsyncContext(this.#scheduling.context);
    if (this.#callback) callPage(taskInvoker, this.#callback, this.#call, this, NO_ARGUMENTS);
    // Only now, after the callback's microtasks, which may still abort the task.
    this.#detach?.();
    (this.#threw ? this.#outcome.reject : this.#outcome.resolve)(this.#result);
  }

  #call(): void {
    const callback = this.#callback!;
    try {
      this.#result = callback();
    } catch (error) {
      this.#result = error;
      this.#threw = true;
    }
  }

  #rank(): number {
    return PRIORITIES[this.#scheduling.source.priority] - (this.#callback ? 0 : 1);
  }

  #follow(signal: SignalImpl): void {
    const { followers } = this.#scheduling.source;
    const move = () => this.slot !== NO_SLOT && webLoop.setPriority(this.slot, this.#rank());
    const abort = () => {
      cancelTask(this);
      followers?.delete(move);
      this.#outcome.reject(signal.reason);
    };
    followers?.add(move);
    signal._addAlgorithm(abort);
    this.#detach = () => {
      followers?.delete(move);
      signal._removeAlgorithm(abort);
    };
  }
}

interface PostOptions {
  priority?: unknown;
  signal?: unknown;
  delay?: unknown;
}

function schedulingFor({ priority, signal }: PostOptions): Scheduling {
  const plain = PLAIN[priority === undefined ? 'user-visible' : toPriority(priority)];
  if (signal === undefined) return plain;
  const followed = priority === undefined ? prioritySourceOf(signal) : undefined;
  return new Scheduling(followed ?? plain.source, toSignal(signal));
}

export class Scheduler {
  constructor(permit: unknown) {
    requirePermit(permit);
  }

  postTask(callback: unknown, options: PostOptions | null = null): Promise<unknown> {
    try {
      requireFunction(callback, 'postTask');
      const delay = Number(options?.delay ?? 0);
      if (!(delay >= 0 && delay < Infinity)) throw new TypeError(`${delay} is not a valid delay.`);
      return new PostedTask(schedulingFor(options ?? {}), callback).post(Math.trunc(delay));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  yield(): Promise<unknown> {
    const inherited = valueIn(getAsyncContext(), Scheduling) as Scheduling | undefined;
    return new PostedTask(inherited ?? PLAIN['user-visible']).post(0);
  }
}
defineInterface(Scheduler);

export const scheduler = new Scheduler(PERMIT);

/** Makes the running task's continuations background tasks. */
export function yieldInBackground(): void {
  setAsyncContext(PLAIN.background.context);
}
