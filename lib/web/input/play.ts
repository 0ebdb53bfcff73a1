// Plays the user's actions, one after another. Each event that a device sends is an input task.
import { clock } from '../../internal/clock.ts';
import { EXIT_FAILED, quit } from '../diagnostics.ts';
import { document, jsdom } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';
import { scrollOffset, scrollTo } from '../layout/scrolling.ts';
import { resizeViewport } from '../layout/viewport.ts';
import { pageWatcher } from '../loop/calls.ts';
import { webLoop } from '../loop/native.ts';
import { inSlot } from '../loop/tasks.ts';
import { setHidden } from '../rendering/frames.ts';
import type { Action } from './actions.ts';
import { fireInput, input } from './device.ts';
import { insert, press } from './keyboard.ts';
import { keyOf } from './keys.ts';
import { click, hover } from './mouse.ts';

/** Yields the label of the next input task, and how long after this one it arrives. */
export type Gesture = Generator<[label: string, delay: number], void>;

/** An element gets this long to appear, unless the page runs out of work first. */
export const PATIENCE = 5000;
export const LOOK_EVERY = 20;

/** The action that waits for its element. Looking for that does not keep the page open. */
let waiting: Action | undefined;

const giveUp = ({ place, selector }: Action) =>
  quit(`${place}: nothing matches ${selector}`, EXIT_FAILED);

function* waitFor(action: Action): Generator<[string, number], ElementImpl> {
  for (let waited = 0; waited <= PATIENCE; waited += LOOK_EVERY) {
    const element = document.querySelector(action.selector!);
    waiting = element ? undefined : action;
    if (element) return element;
    yield ['wait for element', LOOK_EVERY];
  }
  return giveUp(action);
}

/** Call when the page has run out of work. True if the user is about to give it more. */
export function userWillAct(): boolean {
  return waiting !== undefined && (!!document.querySelector(waiting.selector!) || giveUp(waiting));
}

function wheelTo(top: number): void {
  const init = { bubbles: true, cancelable: true, deltaY: top - scrollOffset(document).top };
  if (fireInput(document.body ?? document, 'wheel', init, 'WheelEvent'))
    scrollTo(document, { top });
}

export function* perform(action: Action): Gesture {
  const { verb, values } = action;
  if (verb === 'scroll') return wheelTo(Number(values[0]));
  if (verb === 'resize') return resizeViewport(Number(values[0]), Number(values[1]));
  if (verb === 'hide' || verb === 'show') return setHidden(verb === 'hide');
  const element = yield* waitFor(action);
  if (verb === 'hover') return void hover(element);
  if (verb === 'click') return yield* click(element);
  jsdom.focusing.focusingSteps(element);
  for (const key of verb === 'type' ? values[0] : values) {
    // A character that the keyboard lacks comes from an input method, with no key events.
    if (verb === 'type' && keyOf(key).keyCode === 0) yield* insert(key);
    else yield* press(key);
  }
}

function* performAll(actions: Action[], performOne: typeof perform): Gesture {
  const loadedAt = clock.peek();
  for (const action of actions) {
    yield [action.verb, loadedAt + action.at - clock.peek()];
    yield* performOne(action);
  }
}

/** Call when the page has loaded. */
export function play(actions: Action[], performOne = perform): void {
  const user = performAll(actions, performOne);
  const advance = () => {
    input.isWaiting = false;
    const { done, value } = user.next();
    if (done) return;
    const [label, delay] = value;
    if (delay !== 0) input.arrival = clock.peek() + delay;
    input.isDiscrete = /click|type|key|mouse/.test(label);
    input.isWaiting = !waiting;
    pageWatcher.timing?.(advance, delay > 0 ? delay : -1);
    webLoop.setReferenced(inSlot(webLoop.queueInput(label, delay), advance).slot, !waiting);
  };
  advance();
}
