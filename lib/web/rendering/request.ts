// Asking for frames, and `requestAnimationFrame`.

import { requireFunction } from '../checks.ts';
import { callBack } from '../loop/calls.ts';
import { webLoop } from '../loop/native.ts';
import { cancelTask, inSlot, type Task } from '../loop/tasks.ts';
import { frameProgress } from '../performance/frame-record.ts';
import { frameTime } from '../time.ts';

const callbacks = new Map<number, Task>();
let lastId = 0;

export function requestFrame(): void {
  frameProgress.wanted = true;
  webLoop.requestFrame();
}

export function requestAnimationFrame(callback: unknown): number {
  requireFunction(callback, 'requestAnimationFrame');
  const id = ++lastId;
  const run = () => {
    callbacks.delete(id);
    callBack('FrameRequestCallback', callback, undefined, [frameTime()]);
  };
  frameProgress.wanted = true;
  callbacks.set(id, inSlot(webLoop.requestFrameCallback(), run));
  return id;
}

export function cancelAnimationFrame(id: number): void {
  cancelTask(callbacks.get(id | 0));
  callbacks.delete(id | 0);
}
