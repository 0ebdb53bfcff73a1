// Promises that are rejected with no handler.
// https://html.spec.whatwg.org/multipage/webappapis.html#unhandled-promise-rejections
import { Source } from './native.ts';
import { queueTask } from './tasks.ts';

type Listener = (promise: object, handled: boolean, reason: unknown) => void;
type Notify = (type: string, promise: object, reason: unknown) => void;

const native = binding<{ trackRejections(listener: Listener): void }>('promises');

/** Rejected since the last checkpoint. */
let recent: object[] = [];
const unhandled = new WeakMap<object, { reason: unknown; notified: boolean }>();
let notify: Notify;

/** `listener` is called, from tasks, with the type of the event to fire. */
export function trackRejections(listener: Notify): void {
  notify = listener;
  native.trackRejections((promise, handled, reason) => {
    if (!handled) {
      unhandled.set(promise, { reason, notified: false });
      recent.push(promise);
      return;
    }
    const rejection = unhandled.get(promise);
    unhandled.delete(promise);
    if (!rejection?.notified) return;
    const type = 'rejectionhandled';
    queueTask(Source.dom, type, () => notify(type, promise, rejection.reason));
  });
}

export function queueRejectionEvents(): void {
  if (recent.length === 0) return;
  const promises = recent.filter((promise) => unhandled.has(promise));
  recent = [];
  if (promises.length === 0) return;
  queueTask(Source.dom, 'unhandledrejection', () => {
    for (const promise of promises) {
      const rejection = unhandled.get(promise);
      if (!rejection) continue;
      notify('unhandledrejection', promise, rejection.reason);
      rejection.notified = true;
    }
  });
}
