// Promises that were rejected with no handler. They are reported once both queues are empty.
import { type AsyncContext, getAsyncContext, setAsyncContext } from '../async-context.ts';
import { inspect } from '../inspect.ts';
import { option } from '../launch.ts';
import { counts, REJECTIONS_WAITING } from '../loop/shared.ts';
import { process } from './object.ts';
import { raiseUncaught } from './uncaught.ts';
import { emitWarning } from './warnings.ts';

interface Rejection {
  reason: unknown;
  id: number;
  context: AsyncContext;
}

const unreported = new Map<Promise<unknown>, Rejection>();
const reported = new WeakMap<Promise<unknown>, number>();
const handledLate: Promise<unknown>[] = [];
let lastId = 0;

export function onRejection(promise: Promise<unknown>, handled: boolean, reason: unknown): void {
  if (!handled) unreported.set(promise, { reason, id: ++lastId, context: getAsyncContext() });
  else if (!unreported.delete(promise) && reported.has(promise)) handledLate.push(promise);
  counts[REJECTIONS_WAITING] = unreported.size + handledLate.length;
}

const hasStack = (value: unknown): value is Error =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, 'stack');

const describe = (reason: unknown) => (typeof reason === 'string' ? reason : inspect(reason));

function toError(reason: unknown): unknown {
  if (hasStack(reason)) return reason;
  const error = new Error(
    'A promise was rejected and nothing handled it: no catch block around its await, and no ' +
      `.catch(). The promise rejected with the reason "${describe(reason)}".`,
  );
  return Object.assign(error, {
    code: 'ERR_UNHANDLED_REJECTION',
    name: 'UnhandledPromiseRejection',
  });
}

function warn({ reason, id }: Rejection): void {
  const type = 'UnhandledPromiseRejectionWarning';
  emitWarning(hasStack(reason) ? String(reason.stack) : describe(reason), type);
  emitWarning(`Unhandled promise rejection. (rejection id: ${id})`, type);
}

function report(promise: Promise<unknown>, rejection: Rejection): void {
  const mode = option('--unhandled-rejections') ?? 'throw';
  if (mode === 'strict') raiseUncaught(toError(rejection.reason), true);
  const heard = process.emit('unhandledRejection', rejection.reason, promise);
  if (mode === 'none' || (heard && mode !== 'warn')) return;
  if (mode === 'throw') {
    raiseUncaught(toError(rejection.reason), true);
    return;
  }
  warn(rejection);
  if (mode === 'warn-with-error-code') process.exitCode = 1;
}

export function reportRejections(): void {
  while (handledLate.length > 0) {
    const promise = handledLate.shift()!;
    if (process.emit('rejectionHandled', promise)) continue;
    const message = `Promise rejection was handled asynchronously (rejection id: ${reported.get(promise)})`;
    emitWarning(message, 'PromiseRejectionHandledWarning');
  }
  // Rejections that the listeners cause wait until the queues have drained again.
  const lastOfBatch = lastId;
  for (const [promise, rejection] of unreported) {
    if (rejection.id > lastOfBatch) break;
    unreported.delete(promise);
    reported.set(promise, rejection.id);
    setAsyncContext(rejection.context);
    report(promise, rejection);
  }
  counts[REJECTIONS_WAITING] = unreported.size + handledLate.length;
}
