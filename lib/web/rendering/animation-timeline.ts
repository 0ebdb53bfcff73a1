// The rendering step for animations: their time moves on, their promises settle, their events fire.
// https://drafts.csswg.org/web-animations-1/#update-animations-and-send-events

import { dispatchTrusted } from '../dom/events.ts';
import { checkpoint } from '../loop/calls.ts';
import { frameProgress } from '../performance/frame-record.ts';
import { frameTime, pageTime } from '../time.ts';
import { requestFrame } from './request.ts';

const HELD_FOR = 16;

/** What to call in each frame. */
export const tickers = new Set<() => void>();

let events: [target: object, event: object][] = [];
let heldTime = 0;
let heldUntil = 0;
let updating = false;

/** In a frame it is the frame's time. Between frames it moves in steps of a frame's length. */
export function timelineTime(): number {
  const now = pageTime();
  if (frameProgress.renderStart === 0 && now >= heldUntil)
    [heldTime, heldUntil] = [now, now + HELD_FOR];
  return Math.max(heldTime, frameTime());
}

export function queueAnimationEvent(target: object, event: object): void {
  events.push([target, event]);
  if (!updating) requestFrame();
}

export function updateAnimations(): void {
  updating = true;
  for (const tick of [...tickers]) tick();
  checkpoint();
  updating = false;
  // The standard sorts these by time, and Chromium does not.
  const due = events;
  events = [];
  for (const [target, event] of due) dispatchTrusted(target, event);
}
