// `requestIdleCallback`. https://w3c.github.io/requestidlecallback/
import { clock } from '../internal/clock.ts';
import { defineInterface } from '../internal/web-interface.ts';
import { PERMIT, requireFunction, requirePermit } from './checks.ts';
import { callBack } from './loop/calls.ts';
import { Source, webLoop } from './loop/native.ts';
import { cancelTask, inSlot, queueTask, type Task } from './loop/tasks.ts';
import { yieldInBackground } from './scheduler.ts';

export class IdleDeadline {
  #deadline: number;
  #didTimeout: boolean;

  constructor(permit: unknown, didTimeout: boolean) {
    requirePermit(permit);
    this.#deadline = didTimeout ? 0 : webLoop.idleDeadline();
    this.#didTimeout = didTimeout;
  }

  get didTimeout(): boolean {
    return this.#didTimeout;
  }

  timeRemaining(): number {
    // The page's read takes virtual time, but is rounded, which could lengthen the period.
    clock.now();
    return Math.max(0, this.#deadline - clock.peek());
  }
}
defineInterface(IdleDeadline);

/** Each request is a race between an idle period and, if it has one, its timeout. */
const requests = new Map<number, Task[]>();
let lastId = 0;

export function requestIdleCallback(callback: unknown, options?: { timeout?: number }): number {
  requireFunction(callback, 'requestIdleCallback');
  const timeout = (options?.timeout ?? 0) >>> 0;
  const id = ++lastId;
  const run = (didTimeout: boolean) => () => {
    cancelIdleCallback(id);
    yieldInBackground();
    callBack('IdleRequestCallback', callback, undefined, [new IdleDeadline(PERMIT, didTimeout)]);
  };
  const tasks = [inSlot(webLoop.requestIdleCallback(), run(false))];
  if (timeout > 0) tasks.push(queueTask(Source.timers, 'requestIdleCallback', run(true), timeout));
  requests.set(id, tasks);
  return id;
}

export function cancelIdleCallback(id: number): void {
  requests.get(id >>> 0)?.forEach(cancelTask);
  requests.delete(id >>> 0);
}
