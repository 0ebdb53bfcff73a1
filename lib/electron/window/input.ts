// `--input` and `--click` among several windows. Each reads the whole list, and an action goes to
// the first window that has its element. One with no element follows the action before it.
import { document } from '../../web/dom/jsdom.ts';
import type { Action } from '../../web/input/actions.ts';
import { type Gesture, LOOK_EVERY, PATIENCE, perform, play } from '../../web/input/play.ts';
import { LAST_TAKER, NEXT_ACTION, type Settings } from '../protocol.ts';
import { tell } from './link.ts';
import { view } from './view.ts';

function* performInWindow(action: Action): Gesture {
  const { verb, values } = action;
  if (verb === 'hide' || verb === 'show') tell(['ask', verb, []]);
  else if (verb === 'resize') tell(['ask', 'setSize', values.map(Number)]);
  else yield* perform(action);
}

export function playShare(actions: Action[], { id, turns }: Settings): void {
  let patience = PATIENCE;

  function isForThisWindow({ selector }: Action): boolean {
    if (selector) return document.querySelector(selector) !== null;
    const last = Atomics.load(turns, LAST_TAKER);
    return last === 0 ? !view().throttled : last === id;
  }

  function* takeOrLeave(action: Action): Gesture {
    const index = actions.indexOf(action);
    for (let waited = 0; waited <= patience; waited += LOOK_EVERY) {
      if (Atomics.load(turns, NEXT_ACTION) > index) return;
      const isWanted = isForThisWindow(action);
      if (isWanted && Atomics.compareExchange(turns, NEXT_ACTION, index, index + 1) === index) {
        Atomics.store(turns, LAST_TAKER, id);
        return yield* performInWindow(action);
      }
      yield ['wait for element', LOOK_EVERY];
    }
    // No later action can be played before this one, so waiting for each would only add up.
    patience = 0;
    const problem = action.selector ? `nothing matches ${action.selector}` : 'no window is shown';
    tell(['unplayed', index, `${action.place}: ${problem}`]);
  }

  play(actions, takeOrLeave);
}
