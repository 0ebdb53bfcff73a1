// The animations that style starts, and the events that tell their element of each phase.
// https://drafts.csswg.org/css-animations-2/#event-dispatch
// https://drafts.csswg.org/css-transitions-2/#event-dispatch
import { defineInterface } from '../../internal/web-interface.ts';
import { defineEventClass, defineHandlers, type Event } from '../dom/events.ts';
import { prototypeOf } from '../dom/members.ts';
import { Animation } from './animation.ts';
import { queueAnimationEvent, tickers } from './animation-timeline.ts';
import type { KeyframeEffect } from './keyframe-effect.ts';

export const AnimationEvent = defineEventClass('AnimationEvent', {
  animationName: '',
  elapsedTime: 0,
  pseudoElement: '',
});
const TransitionEvent: typeof Event = Reflect.get(globalThis, 'TransitionEvent');

/** Hears of a change of phase, and how many seconds into the active time it happened. */
type Report = (
  change: 'run' | 'start' | 'iteration' | 'end' | 'cancel',
  elapsedTime: number,
) => void;

/** Plays the animation, and compares its phase in each frame with that in the one before. */
function playAndWatch(animation: Animation, report: Report): void {
  let seen: { hasStarted: boolean; iteration: number | null; elapsed: number } | undefined;
  const tick = () => {
    const timing = animation.effect!.getComputedTiming();
    const { localTime, delay, duration, activeDuration, currentIteration: iteration } = timing;
    if (localTime === null) {
      tickers.delete(tick);
      if (seen) report('cancel', seen.elapsed / 1000);
      return;
    }
    const [elapsed, skipped] = [localTime - delay, Math.max(0, -delay) / 1000];
    if (!seen) report('run', skipped);
    if (elapsed >= 0 && !seen?.hasStarted) report('start', skipped);
    if (elapsed >= activeDuration) {
      tickers.delete(tick);
      report('end', activeDuration / 1000);
    } else if (seen?.hasStarted && iteration !== seen.iteration) {
      report('iteration', (iteration! * duration) / 1000);
    }
    seen = { hasStarted: elapsed >= 0, iteration, elapsed: Math.max(0, elapsed) };
  };
  animation.play();
  tickers.add(tick);
}

export class CSSTransition extends Animation {
  readonly transitionProperty: string;

  constructor(effect: KeyframeEffect, propertyName: string) {
    super(effect);
    this.transitionProperty = propertyName;
    playAndWatch(this, (change, elapsedTime) => {
      const init = { bubbles: true, propertyName, elapsedTime };
      queueAnimationEvent(effect.target!, new TransitionEvent(`transition${change}`, init));
    });
  }
}

export class CSSAnimation extends Animation {
  readonly animationName: string;

  constructor(effect: KeyframeEffect, animationName: string) {
    super(effect);
    this.animationName = animationName;
    playAndWatch(this, (change, elapsedTime) => {
      if (change === 'run') return;
      const init = { bubbles: true, animationName, elapsedTime };
      queueAnimationEvent(effect.target!, new AnimationEvent(`animation${change}`, init));
    });
  }
}

defineInterface(CSSTransition);
defineInterface(CSSAnimation);
for (const holder of [prototypeOf('HTMLElement'), prototypeOf('Document'), globalThis]) {
  defineHandlers(
    holder,
    ['run', 'start', 'end', 'cancel'].map((end) => `transition${end}`),
  );
  defineHandlers(
    holder,
    ['start', 'iteration', 'end', 'cancel'].map((end) => `animation${end}`),
  );
}
