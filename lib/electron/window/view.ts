// What the page notices of its window: its size, whether it is shown, and who reads its console.
import { console } from '../../internal/console/global.ts';
import { format } from '../../internal/inspect.ts';
import { resizeViewport, viewport } from '../../web/layout/viewport.ts';
import { webLoop } from '../../web/loop/native.ts';
import { setHidden } from '../../web/rendering/frames.ts';
import type { View } from '../protocol.ts';
import { tell } from './link.ts';

const LEVELS = { debug: 'debug', log: 'info', info: 'info', warn: 'warning', error: 'error' };

let current: View;

export const view = (): View => current;

export function applyView(next: View): void {
  const { width, height, hidden, throttled } = next;
  const wasThrottled = current?.throttled ?? false;
  current = next;
  if (width !== viewport().width || height !== viewport().height) resizeViewport(width, height);
  if (throttled !== wasThrottled) webLoop.setHidden(throttled);
  setHidden(hidden);
}

export function divertConsole(): void {
  for (const name of Object.keys(LEVELS) as (keyof typeof LEVELS)[]) {
    const print = console[name];
    console[name] = (...args) => {
      if (current.forwardsConsole) tell(['console', LEVELS[name], format(...args)]);
      else print(...args);
    };
  }
}
