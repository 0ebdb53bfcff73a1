// Starts and cancels the transitions and animations of one element, after its style has changed.
// https://drafts.csswg.org/css-transitions-1/#starting
import { wrapperOf } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';
import { animatedStyle, baseStyle } from './animated-style.ts';
import { CSSAnimation, CSSTransition } from './css-animations.ts';
import { KeyframeEffect } from './keyframe-effect.ts';
import { framesOf, motionRules } from './motion-rules.ts';

/** What `transition: all` watches. Reading every property would cost too much. */
const COMMON = `opacity transform translate scale rotate color background-color width height
  max-width max-height top left right bottom margin-top margin-left`.split(/\s+/);

const SHORTHANDS = new Map([['background', 'background-color']]);

function cancel(animation: CSSAnimation | CSSTransition | undefined): void {
  const isSpent =
    animation?.playState === 'finished' && animation.effect!.getComputedTiming().progress === null;
  if (!isSpent) animation?.cancel();
}

const toMilliseconds = (time: string) => Number.parseFloat(time) * (time.endsWith('ms') ? 1 : 1000);

export class Motion {
  #element: ElementImpl;
  /** The value that each watched property had when style was last computed. */
  #values = new Map<string, string>();
  #transitions = new Map<string, CSSTransition>();
  #animations = new Map<string, CSSAnimation>();

  constructor(element: ElementImpl) {
    this.#element = element;
  }

  get isMoving(): boolean {
    const all = [...this.#transitions.values(), ...this.#animations.values()];
    return all.some(({ playState }) => playState === 'running' || playState === 'paused');
  }

  /** Call before a change that may bring a transition with it. */
  remember(): void {
    for (const property of COMMON) this.#values.set(property, baseStyle(this.#element, property));
  }

  stop(): void {
    for (const each of [...this.#transitions.values(), ...this.#animations.values()]) cancel(each);
  }

  update(): void {
    this.#updateTransitions();
    this.#updateAnimations();
  }

  #list(property: string): string[] {
    return baseStyle(this.#element, property).split(/, (?![^(]*\))/);
  }

  /** A list that is too short repeats. */
  #item(property: string, index: number): string {
    const list = this.#list(property);
    return list[index % list.length];
  }

  #timing(kind: 'transition' | 'animation', index: number) {
    return {
      duration: toMilliseconds(this.#item(`${kind}-duration`, index)) || 0,
      delay: toMilliseconds(this.#item(`${kind}-delay`, index)),
      easing: this.#item(`${kind}-timing-function`, index),
    };
  }

  #updateTransitions(): void {
    const watched = new Map<string, number>();
    for (const [index, name] of this.#list('transition-property').entries()) {
      for (const each of name === 'all' ? COMMON : [SHORTHANDS.get(name) ?? name])
        watched.set(each, index);
    }
    watched.delete('none');
    for (const [property, index] of watched) {
      const [before, to] = [this.#values.get(property), baseStyle(this.#element, property)];
      this.#values.set(property, to);
      if (before === undefined || before === to) continue;
      const earlier = this.#transitions.get(property);
      const from =
        earlier?.playState === 'running' ? animatedStyle(this.#element, property) : before;
      cancel(earlier);
      const timing = { ...this.#timing('transition', index), fill: 'backwards' };
      if (timing.duration + timing.delay <= 0 || from === 'auto' || to === 'auto') continue;
      const effect = new KeyframeEffect(
        wrapperOf(this.#element),
        { [property]: [from, to] },
        timing,
      );
      this.#transitions.set(property, new CSSTransition(effect, property));
    }
  }

  #updateAnimations(): void {
    const names = this.#list('animation-name');
    for (const [name, animation] of this.#animations) {
      if (names.includes(name)) continue;
      cancel(animation);
      this.#animations.delete(name);
    }
    for (const [index, name] of names.entries()) {
      const rule = motionRules().keyframes.get(name);
      if (!rule) continue;
      const animation = this.#animations.get(name) ?? this.#animate(name, framesOf(rule), index);
      if (this.#item('animation-play-state', index) === 'paused') animation.pause();
      else if (animation.playState === 'paused') animation.play();
    }
  }

  #animate(name: string, frames: object[], index: number): CSSAnimation {
    const count = this.#item('animation-iteration-count', index);
    const effect = new KeyframeEffect(wrapperOf(this.#element), frames, {
      ...this.#timing('animation', index),
      iterations: count === 'infinite' ? Infinity : Number(count),
      direction: this.#item('animation-direction', index),
      fill: this.#item('animation-fill-mode', index),
    });
    const animation = new CSSAnimation(effect, name);
    this.#animations.set(name, animation);
    return animation;
  }
}
