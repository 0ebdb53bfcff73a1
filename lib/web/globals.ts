// What bucle adds to jsdom's window, or puts in place of jsdom's own.
import { console } from '../internal/console/global.ts';
import { TextDecoder } from '../internal/encoding/text-decoder.ts';
import { TextEncoder } from '../internal/encoding/text-encoder.ts';
import { defineFrom } from '../internal/lazy.ts';
import { queueMicrotask } from '../internal/loop/microtasks.ts';
import { PerformanceEntry, PerformanceMark, PerformanceMeasure } from '../internal/perf/entries.ts';
import { PerformanceObserverEntryList } from '../internal/perf/observer.ts';
import { defineStreamGlobals } from '../internal/web-streams/globals.ts';
import { PerformanceObserver } from './performance/observer.ts';
import {
  PerformanceLongAnimationFrameTiming,
  PerformanceLongTaskTiming,
  PerformanceScriptTiming,
} from './performance/slow-work.ts';
import { Performance, performance } from './performance/timeline.ts';
import './performance/entries.ts';
import './dom/blobs.ts';
import './dom/dialog.ts';
import './dom/images.ts';
import './dom/inner-text.ts';
import './dom/live-lists.ts';
import './dom/transient-observers.ts';
import './net/connections.ts';
import './net/preload.ts';
import { structuredClone } from '../internal/clone/structured-clone.ts';
import { URLSearchParams } from '../internal/url/search-params.ts';
import { URL } from '../internal/url/url.ts';
import { requireArguments } from './checks.ts';
import { warn } from './diagnostics.ts';
import { defineInterfaces, defineMembers, prototypeOf } from './dom/members.ts';
import { reportError } from './errors.ts';
import { cancelIdleCallback, IdleDeadline, requestIdleCallback } from './idle.ts';
import { scheduling } from './input/device.ts';
import { defineGeometry } from './layout/geometry.ts';
import { elementFromPoint } from './layout/hit-test.ts';
import { BroadcastChannel } from './messaging/broadcast.ts';
import { MessageChannel, MessagePort } from './messaging/channels.ts';
import { postMessage } from './messaging/window.ts';
import { createObjectURL, revokeObjectURL } from './net/request.ts';
import {
  Animation,
  AnimationPlaybackEvent,
  defineAnimationMembers,
} from './rendering/animation.ts';
import { AnimationEvent, CSSAnimation, CSSTransition } from './rendering/css-animations.ts';
import {
  IntersectionObserver,
  IntersectionObserverEntry,
} from './rendering/intersection-observer.ts';
import { KeyframeEffect } from './rendering/keyframe-effect.ts';
import { cancelAnimationFrame, requestAnimationFrame } from './rendering/request.ts';
import { ResizeObserver, ResizeObserverEntry } from './rendering/resize-observer.ts';
import { Scheduler, scheduler } from './scheduler.ts';
import { TaskController, TaskPriorityChangeEvent, TaskSignal } from './task-signal.ts';
import { clearInterval, clearTimeout, setInterval, setTimeout } from './timers.ts';
import { Worker } from './workers/worker.ts';

const network = () => load<typeof import('./net/fetch.ts')>('./net/fetch.ts');

/** A dialog is shown on standard error, and dismissed. */
const dialog =
  (name: string, answer: unknown) =>
  (message: unknown = '') => {
    warn(`${name}: ${message}`);
    return answer;
  };

function requireWindow(receiver: unknown): void {
  if ((receiver ?? globalThis) !== globalThis) throw new TypeError('Illegal invocation');
}

export function defineGlobals(): void {
  defineInterfaces({
    Animation,
    AnimationEvent,
    AnimationPlaybackEvent,
    CSSAnimation,
    CSSTransition,
    BroadcastChannel,
    IdleDeadline,
    IntersectionObserver,
    IntersectionObserverEntry,
    KeyframeEffect,
    MessageChannel,
    MessagePort,
    Performance,
    PerformanceEntry,
    PerformanceLongAnimationFrameTiming,
    PerformanceLongTaskTiming,
    PerformanceMark,
    PerformanceMeasure,
    PerformanceObserver,
    PerformanceObserverEntryList,
    PerformanceScriptTiming,
    ResizeObserver,
    ResizeObserverEntry,
    Scheduler,
    TaskController,
    TaskPriorityChangeEvent,
    TaskSignal,
    TextDecoder,
    TextEncoder,
    URL: Object.assign(URL, { createObjectURL, revokeObjectURL }),
    URLSearchParams,
    Worker,
    console,
  });
  defineMembers(globalThis, {
    alert: dialog('alert', undefined),
    confirm: dialog('confirm', false),
    prompt: dialog('prompt', null),
    cancelAnimationFrame,
    cancelIdleCallback,
    clearInterval,
    clearTimeout,
    fetch: (input: unknown, init: unknown = undefined) => network().fetch(input, init),
    isSecureContext: true,
    get performance() {
      requireWindow(this);
      return performance;
    },
    set performance(value) {
      requireWindow(this);
      Object.defineProperty(globalThis, 'performance', { value, writable: true });
    },
    postMessage,
    queueMicrotask,
    reportError(error: unknown) {
      requireArguments(arguments.length, 1, 'reportError');
      reportError(error);
    },
    requestAnimationFrame,
    requestIdleCallback,
    scheduler,
    setInterval,
    setTimeout,
    structuredClone,
  });
  defineFrom(network, ['EventSource', 'Headers', 'Request', 'Response']);
  defineFrom(() => load('../internal/crypto/web/global.ts'), ['crypto', 'Crypto']);
  defineStreamGlobals();
  defineGeometry();
  defineMembers(prototypeOf('Document'), { elementFromPoint });
  defineMembers(prototypeOf('Navigator'), { scheduling });
  defineAnimationMembers();
  for (const name of Object.keys(globalThis).filter((key) => key.startsWith('_'))) {
    Object.defineProperty(globalThis, name, { enumerable: false });
  }
}
