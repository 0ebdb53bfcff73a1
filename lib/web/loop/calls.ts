// Calls into the page's code. Whenever one leaves the stack empty, microtasks run.
// https://html.spec.whatwg.org/multipage/webappapis.html#clean-up-after-running-script
import { clock } from '../../internal/clock.ts';
import { microtaskErrors } from '../../internal/loop/microtasks.ts';
import { noteScript, SHORTEST_NOTED_SCRIPT } from '../performance/frame-record.ts';
import { queueRejectionEvents } from './rejections.ts';

/** What made the host call the page, for a long frame's report. Worked out only when needed. */
export type Invoker<Subject> = (subject: Subject) => [type: string, name: string, blamed?: unknown];

const { runMicrotasks } = binding<{ runMicrotasks(): void }>('promises');
const { peek } = clock;
let depth = 0;

/** For a tool that follows the page's code. */
export const pageWatcher: {
  /** The host is about to call the page on an empty stack. */
  calling?<Subject>(invoker: Invoker<Subject>, subject: Subject, callback: Callback): void;
  /** The page is about to set a timer or post a task. A negative delay is none. */
  timing?(callback: Callback, delay: number): void;
} = {};

export function checkpoint(): void {
  if (depth > 0) return;
  depth = 1;
  try {
    runMicrotasks();
  } finally {
    depth = 0;
  }
  queueRejectionEvents();
}

/** Calls `callback` and reports what it throws. */
export function callPage<Subject>(
  invoker: Invoker<Subject>,
  subject: Subject,
  callback: Callback,
  receiver: unknown,
  args: readonly unknown[],
): void {
  const began = depth === 0 ? peek() : Infinity;
  if (depth === 0) pageWatcher.calling?.(invoker, subject, callback);
  depth++;
  try {
    Reflect.apply(callback, receiver, args);
  } catch (error) {
    microtaskErrors.report(error);
  } finally {
    depth--;
  }
  if (depth > 0) return;
  checkpoint();
  const duration = peek() - began;
  if (duration > SHORTEST_NOTED_SCRIPT) noteScript(invoker(subject), callback, began, duration);
}

/** Calls code of the page's whose result or error the host needs. */
export function enterPage<Result>(run: () => Result): Result {
  depth++;
  try {
    return run();
  } finally {
    depth--;
    checkpoint();
  }
}

const userCallback: Invoker<string> = (name) => ['user-callback', name];

/** `name` is the callback's type in the standards, such as `FrameRequestCallback`. */
export function callBack(
  name: string,
  callback: Callback,
  receiver: unknown,
  args: readonly unknown[],
): void {
  callPage(userCallback, name, callback, receiver, args);
}
