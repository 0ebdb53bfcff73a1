// The globals of a Node thread. Those that few programs use load on first use.
import { Buffer } from './buffer/buffer.ts';
import { defineNodeKinds } from './clone/node-kinds.ts';
import { console } from './console/global.ts';
import { defineFrom } from './lazy.ts';
import { clearImmediate, setImmediate } from './loop/immediates.ts';
import { queueMicrotask } from './loop/microtasks.ts';
import { clearInterval, clearTimeout, setInterval, setTimeout } from './loop/timers.ts';
import { process } from './process/object.ts';
import { promisifyCustom } from './util/promisify.ts';
import { defineStreamGlobals } from './web-streams/globals.ts';

function defineHidden(values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}

export function defineGlobals(): void {
  Object.defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true });
  Object.assign(globalThis, {
    global: globalThis,
    setTimeout,
    clearTimeout,
    setInterval,
    clearInterval,
    setImmediate,
    clearImmediate,
    queueMicrotask,
  });
  defineHidden({ console, process });

  const promised = () =>
    load<typeof import('../node/timers/promises.ts')>('../node/timers/promises.ts');
  for (const [name, timer] of [
    ['setTimeout', setTimeout],
    ['setImmediate', setImmediate],
  ] as const) {
    Object.defineProperty(timer, promisifyCustom, {
      get: () => promised().default[name],
      enumerable: true,
    });
  }

  // Bytes and text
  defineHidden({ Buffer });
  defineFrom(() => load('./encoding/base64.ts'), ['atob', 'btoa'], true);
  defineFrom(() => load('./encoding/text-encoder.ts'), ['TextEncoder']);
  defineFrom(() => load('./encoding/text-decoder.ts'), ['TextDecoder']);

  // URLs
  defineFrom(() => load('./url/url.ts'), ['URL']);
  defineFrom(() => load('./url/search-params.ts'), ['URLSearchParams']);

  // Events
  defineFrom(() => load('./events/event-target.ts'), ['EventTarget', 'Event', 'CustomEvent']);
  defineFrom(() => load('./events/abort.ts'), ['AbortController', 'AbortSignal']);
  defineFrom(() => load('./dom-exception.ts'), ['DOMException']);

  // Streams
  defineFrom(() => load('./blob.ts'), ['Blob', 'File']);
  defineStreamGlobals();

  // Network
  const undici = () => load<typeof import('./fetch/undici.ts')>('./fetch/undici.ts').undici;
  Object.assign(globalThis, {
    fetch: (input: unknown, init: unknown = undefined) => undici().fetch(input, init),
  });
  defineFrom(undici, ['Headers', 'Request', 'Response', 'FormData']);
  defineFrom(undici, ['WebSocket', 'CloseEvent', 'ErrorEvent', 'EventSource']);

  // Cryptography
  defineFrom(() => load('./crypto/web/global.ts'), ['crypto'], true);
  defineFrom(() => load('./crypto/web/global.ts'), ['Crypto']);
  defineFrom(() => load('./crypto/web/key.ts'), ['CryptoKey']);
  defineFrom(() => load('./crypto/web/subtle.ts'), ['SubtleCrypto']);

  // Threads
  defineNodeKinds();
  defineFrom(() => load('./clone/structured-clone.ts'), ['structuredClone'], true);
  defineFrom(() => load('./threads/message-port.ts'), ['MessageChannel', 'MessagePort']);
  defineFrom(() => load('./threads/message-event.ts'), ['MessageEvent']);
  defineFrom(() => load('./threads/broadcast-channel.ts'), ['BroadcastChannel']);

  // Performance
  defineFrom(() => load('./perf/performance.ts'), ['performance'], true);
  defineFrom(
    () => load<{ default: object }>('../node/perf_hooks.ts').default,
    [
      ...['Performance', 'PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure'],
      ...['PerformanceObserver', 'PerformanceObserverEntryList', 'PerformanceResourceTiming'],
    ],
  );
  defineFrom(() => load('./navigator.ts'), ['navigator'], true);
  defineFrom(() => load('./navigator.ts'), ['Navigator']);
}
