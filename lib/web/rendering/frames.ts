// What each rendering step does. The loop says when they run.
// https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering

import { clock } from '../../internal/clock.ts';
import { fire } from '../dom/events.ts';
import { document, hooks, jsdom, window } from '../dom/jsdom.ts';
import { defineMembers } from '../dom/members.ts';
import type { DocumentImpl, ElementImpl, NodeImpl } from '../dom/types.ts';
import { forgetLayout } from '../layout/boxes.ts';
import { fireScrollEvents } from '../layout/scrolling.ts';
import { runResizeSteps } from '../layout/viewport.ts';
import { webLoop } from '../loop/native.ts';
import { frameProgress } from '../performance/frame-record.ts';
import { frameTime } from '../time.ts';
import { styleUpdates } from './animated-style.ts';
import './restyle.ts';
import { updateAnimations } from './animation-timeline.ts';
import { hasIntersectionObservers, updateIntersections } from './intersection-observer.ts';
import { requestFrame } from './request.ts';
import { deliverResizes, hasResizeObservers } from './resize-observer.ts';

/** Whether a frame that has yet to do its layout will see a change that is made now. */
let frameWillSee = false;
let hidden = false;
let wantsAutofocus = false;
/** jsdom has work of its own for these: their focus, and the callbacks of their frames. */
const unfinished = new Set<DocumentImpl>();

const documents = () => document._getInclusiveDescendantDocuments();

hooks.styleChanged = () => {
  forgetLayout();
  if (frameWillSee) return;
  // Nothing is painted while the page is parsed, unless something would notice.
  if (document.readyState === 'loading' && !hasResizeObservers() && !hasIntersectionObservers()) {
    return;
  }
  frameWillSee = true;
  requestFrame();
};

window._renderingScheduler = {
  requestStyleUpdate: hooks.styleChanged,
  cancelFrame: (frame: DocumentImpl) => unfinished.delete(frame),
  requestFrame(frame: DocumentImpl) {
    unfinished.add(frame);
    if (!frameWillSee) requestFrame();
  },
};

function autofocus(): void {
  wantsAutofocus = false;
  if (document.activeElement !== document.body) return;
  const asks = (node: NodeImpl) => (node as ElementImpl).hasAttribute?.('autofocus');
  const target = document._descendantsToArray(asks).find(jsdom.focusing.isFocusableAreaElement);
  if (target) jsdom.focusing.focusingSteps(target);
}

Object.assign(hooks, {
  autofocusSet(): void {
    wantsAutofocus = true;
    requestFrame();
  },
});

function resize(): void {
  frameWillSee = true;
  frameProgress.wanted = false;
  frameProgress.renderStart = clock.peek();
  if (wantsAutofocus) autofocus();
  runResizeSteps();
  for (const each of documents()) each._runResizeSteps();
}

function mediaQueries(): void {
  for (const each of documents()) each._evaluateMediaQueriesAndReportChanges();
}

function layout(): void {
  frameProgress.layoutStart = clock.peek();
  styleUpdates.flush();
  deliverResizes();
  frameWillSee = false;
  for (const each of [...unfinished]) {
    unfinished.delete(each);
    each._defaultView._finishRenderingUpdate(frameTime());
  }
}

function paint(): void {
  frameProgress.painted = true;
}

/** In the order of `Phase` in src/loop/observer.h. Each frame callback is a step of its own. */
export const renderingSteps = [
  resize,
  fireScrollEvents,
  mediaQueries,
  updateAnimations,
  () => {},
  layout,
  updateIntersections,
  paint,
];

jsdom.handlers.setupForSimpleEventAccessors(document, ['visibilitychange']);
defineMembers(document, {
  get hidden() {
    return hidden;
  },
  get visibilityState() {
    return hidden ? 'hidden' : 'visible';
  },
});

export function setHidden(value: boolean): void {
  if (value === hidden) return;
  hidden = value;
  webLoop.setHidden(hidden);
  fire(document, 'visibilitychange', { bubbles: true });
}
