// `KeyframeEffect`: an animation's target, timing and keyframes.
// https://drafts.csswg.org/web-animations-1/#the-keyframeeffect-interface
import { defineInterface } from '../../internal/web-interface.ts';
import { ease, type Tracks, tracksOf, valueAt } from './keyframes.ts';

const DEFAULT_TIMING = {
  delay: 0,
  endDelay: 0,
  duration: 'auto' as number | 'auto',
  iterations: 1,
  iterationStart: 0,
  direction: 'normal',
  easing: 'linear',
  fill: 'auto',
};
export type Timing = typeof DEFAULT_TIMING;

/** Each effect's animation answers with its current time. */
export const localTimes = new WeakMap<KeyframeEffect, () => number | null>();

function spansOf(timing: Timing) {
  const duration = Number(timing.duration) || 0;
  const activeDuration = duration && timing.iterations && duration * timing.iterations;
  const endTime = Math.max(0, +timing.delay + activeDuration + +timing.endDelay);
  return { duration, activeDuration, endTime };
}

export const endTimeOf = (effect: KeyframeEffect): number => spansOf(effect.getTiming()).endTime;

const tracks = new WeakMap<KeyframeEffect, Tracks>();

export function applyEffect(effect: KeyframeEffect, property: string, below: string): string {
  const stops = tracks.get(effect)!.get(property);
  const progress = stops && effect.getComputedTiming().progress;
  return typeof progress === 'number' ? valueAt(stops!, progress, below) : below;
}

export class KeyframeEffect {
  target: object | null;
  #keyframes: unknown;
  #timing = { ...DEFAULT_TIMING };

  constructor(target: object | null, keyframes: unknown, options?: number | Partial<Timing>) {
    this.target = target;
    this.setKeyframes(keyframes);
    this.updateTiming(typeof options === 'number' ? { duration: options } : options);
  }

  getKeyframes(): unknown[] {
    return [this.#keyframes ?? []].flat();
  }

  setKeyframes(keyframes: unknown): void {
    this.#keyframes = keyframes;
    tracks.set(this, tracksOf(keyframes));
  }

  getTiming(): Timing {
    return { ...this.#timing };
  }

  updateTiming(given?: Partial<Timing>): void {
    const timing: Timing = { ...this.#timing };
    for (const key of Object.keys(timing) as (keyof Timing)[]) {
      if (given?.[key] !== undefined) Object.assign(timing, { [key]: given[key] });
    }
    const { duration, iterations, delay, endDelay } = timing;
    if (!((duration === 'auto' || duration >= 0) && iterations >= 0)) {
      throw new TypeError('duration and iterations must be numbers that are not negative.');
    }
    if (!Number.isFinite(+delay + +endDelay)) throw new TypeError('A delay must be finite.');
    this.#timing = timing;
  }

  getComputedTiming() {
    const { delay, iterations, fill, direction, easing } = this.#timing;
    const { duration, activeDuration, endTime } = spansOf(this.#timing);
    const localTime = localTimes.get(this)?.() ?? null;
    const elapsed = (localTime ?? 0) - delay;
    const isOver = elapsed >= activeDuration;
    const fills = fill === 'both' || fill === (isOver ? 'forwards' : 'backwards');
    const applies = localTime !== null && ((elapsed >= 0 && !isOver) || fills);
    const done = isOver ? iterations : Math.max(0, elapsed / duration);
    const currentIteration = isOver ? Math.max(0, Math.ceil(done) - 1) : Math.floor(done);
    const turned = direction.startsWith('alternate') && currentIteration % 2 === 1;
    const forward = done - currentIteration;
    const progress = turned === direction.endsWith('reverse') ? forward : 1 - forward;
    return {
      ...this.#timing,
      duration,
      activeDuration,
      endTime,
      localTime,
      progress: applies ? ease(easing, progress) : null,
      currentIteration: applies ? currentIteration : null,
    };
  }
}
defineInterface(KeyframeEffect);
