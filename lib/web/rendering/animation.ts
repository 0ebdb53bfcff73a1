// `Animation`: its play state, promises and events.
// https://drafts.csswg.org/web-animations-1/#the-animation-interface
import { DOMException } from '../../internal/dom-exception.ts';
import { queueMicrotask } from '../../internal/loop/microtasks.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { defineEventClass, defineHandlers, EventTarget } from '../dom/events.ts';
import { implOf } from '../dom/jsdom.ts';
import { defineMembers, prototypeOf } from '../dom/members.ts';
import { forgetLayout } from '../layout/boxes.ts';
import { type Override, setOverride, styleUpdates } from './animated-style.ts';
import { queueAnimationEvent, tickers, timelineTime } from './animation-timeline.ts';
import {
  applyEffect,
  endTimeOf,
  KeyframeEffect,
  localTimes,
  type Timing,
} from './keyframe-effect.ts';
import { requestFrame } from './request.ts';

export const AnimationPlaybackEvent = defineEventClass('AnimationPlaybackEvent', {
  currentTime: null,
  timelineTime: null,
});

const timeline = {
  get currentTime() {
    return timelineTime();
  },
};
/** Those that are under way, or have finished and keep their last frame. */
const current = new Set<Animation>();

export class Animation extends EventTarget {
  id = '';
  readonly effect: KeyframeEffect | null;
  readonly timeline = timeline;
  #rate = 1;
  /** While it runs, the time follows the timeline from here. Otherwise it is held. */
  #startTime: number | null = null;
  #holdTime: number | null = null;
  #pendingTask: 'play' | 'pause' | undefined;
  #ready = Promise.withResolvers<Animation>();
  #finished = Promise.withResolvers<Animation>();
  #hasNotified = false;

  constructor(effect: KeyframeEffect | null = null) {
    super();
    this.effect = effect;
    if (effect) localTimes.set(effect, () => this.currentTime);
    this.#ready.resolve(this);
  }

  get #end(): number {
    return this.effect ? endTimeOf(this.effect) : 0;
  }

  get ready(): Promise<Animation> {
    return this.#ready.promise;
  }

  get finished(): Promise<Animation> {
    return this.#finished.promise;
  }

  get pending(): boolean {
    return this.#pendingTask !== undefined;
  }

  get startTime(): number | null {
    return this.#startTime;
  }

  set startTime(time: number | null) {
    this.#holdTime = time === null ? this.currentTime : null;
    this.#startTime = time;
    this.#settleReady();
    this.#update();
  }

  get currentTime(): number | null {
    if (this.#holdTime !== null || this.#startTime === null) return this.#holdTime;
    const time = (timelineTime() - this.#startTime) * this.#rate;
    return this.#rate > 0 ? Math.min(time, this.#end) : Math.max(time, 0);
  }

  set currentTime(time: number | null) {
    if (!Number.isFinite(time)) throw new TypeError('currentTime must be a finite number.');
    const runs = this.#startTime !== null && this.#rate !== 0;
    this.#holdTime = runs ? null : time;
    if (runs) this.#startTime = timelineTime() - time! / this.#rate;
    this.#update();
  }

  get playbackRate(): number {
    return this.#rate;
  }

  set playbackRate(rate: number) {
    const time = this.currentTime;
    this.#rate = Number(rate);
    if (time !== null) this.currentTime = time;
  }

  get playState(): string {
    const time = this.currentTime;
    if (time === null) return 'idle';
    if (this.#pendingTask === 'pause' || (this.#startTime === null && !this.pending))
      return 'paused';
    return (this.#rate > 0 && time >= this.#end) || (this.#rate < 0 && time <= 0)
      ? 'finished'
      : 'running';
  }

  play(): void {
    const time = this.currentTime;
    const isSpent = time === null || (this.#rate < 0 ? time <= 0 : time >= this.#end);
    if (!isSpent && this.playState === 'running') return;
    this.#begin('play', isSpent ? this.#boundary(this.#rate < 0) : time);
  }

  pause(): void {
    if (this.playState === 'paused') return;
    this.#begin('pause', this.currentTime ?? this.#boundary(this.#rate < 0));
  }

  reverse(): void {
    this.playbackRate = -this.#rate;
    this.play();
  }

  updatePlaybackRate(rate: number): void {
    this.playbackRate = rate;
  }

  finish(): void {
    if (this.#rate === 0) throw new DOMException('The playback rate is 0.', 'InvalidStateError');
    this.#holdTime = this.#boundary(this.#rate > 0);
    this.#startTime = timelineTime() - this.#holdTime / this.#rate;
    this.#settleReady();
    this.#update();
    this.#notifyIfFinished();
  }

  cancel(): void {
    if (this.playState === 'idle') return;
    const abort = ({ promise, reject }: PromiseWithResolvers<Animation>) => {
      promise.catch(() => {});
      reject(new DOMException('The user aborted a request.', 'AbortError'));
      return Promise.withResolvers<Animation>();
    };
    if (this.pending) this.#ready = abort(this.#ready);
    this.#settleReady();
    this.#finished = abort(this.#finished);
    this.#hasNotified = false;
    this.#startTime = this.#holdTime = null;
    this.#update();
    this.#queueEvent('cancel');
  }

  #boundary(isEnd: boolean): number {
    if (!isEnd) return 0;
    if (this.#end < Infinity) return this.#end;
    throw new DOMException('The animation has no end.', 'InvalidStateError');
  }

  #begin(task: 'play' | 'pause', time: number): void {
    if (!this.pending) this.#ready = Promise.withResolvers();
    this.#pendingTask = task;
    this.#holdTime = time;
    this.#startTime = null;
    this.#update();
  }

  #settleReady(): void {
    this.#pendingTask = undefined;
    this.#ready.resolve(this);
  }

  readonly #override: Override = (property, below) => applyEffect(this.effect!, property, below);

  readonly #tick = (): void => {
    if (this.#pendingTask === 'play' && this.#rate !== 0) {
      this.#startTime = timelineTime() - this.#holdTime! / this.#rate;
      this.#holdTime = null;
    }
    if (this.pending) this.#settleReady();
    this.#update();
  };

  #update(): void {
    const state = this.playState;
    const { fill } = this.effect?.getTiming() ?? {};
    const fills =
      state === 'finished' &&
      (fill === 'both' || fill === (this.#rate < 0 ? 'backwards' : 'forwards'));
    const applies = state === 'running' || state === 'paused' || fills;
    if (applies) current.add(this);
    else current.delete(this);
    if (this.effect?.target) setOverride(implOf(this.effect.target), this.#override, applies);
    forgetLayout();
    // An endless animation has nothing to report, so it does not keep frames coming.
    if (this.pending || (state === 'running' && (this.#rate < 0 || this.#end < Infinity))) {
      tickers.add(this.#tick);
      requestFrame();
    } else {
      tickers.delete(this.#tick);
    }
    if (state === 'finished') {
      queueMicrotask(() => this.#notifyIfFinished());
    } else if (this.#hasNotified) {
      this.#hasNotified = false;
      this.#finished = Promise.withResolvers();
    }
  }

  #notifyIfFinished(): void {
    if (this.#hasNotified || this.pending || this.playState !== 'finished') return;
    this.#hasNotified = true;
    this.#finished.resolve(this);
    this.#queueEvent('finish');
  }

  #queueEvent(type: string): void {
    const init = { currentTime: this.currentTime, timelineTime: timelineTime() };
    queueAnimationEvent(this, new AnimationPlaybackEvent(type, init));
  }
}
defineHandlers(Animation.prototype, ['finish', 'cancel', 'remove']);
defineInterface(Animation);

function allAnimations(): Animation[] {
  styleUpdates.flush();
  return [...current];
}

export function defineAnimationMembers(): void {
  defineMembers<object>(prototypeOf('Element'), {
    animate(keyframes: unknown, options?: number | (Partial<Timing> & { id?: string })) {
      const animation = new Animation(new KeyframeEffect(this, keyframes, options));
      if (typeof options === 'object') animation.id = options?.id ?? '';
      animation.play();
      return animation;
    },
    getAnimations() {
      return allAnimations().filter(({ effect }) => effect?.target === this);
    },
  });
  Object.assign(prototypeOf('Document'), { timeline, getAnimations: allAnimations });
}
