// Loads jsdom and makes this context's global object a window.
// @ts-expect-error: tools/lib/packages/jsdom.mjs gives the package its shape.
import loadJsdom from 'jsdom';
import { loadPublic } from '../../boot.ts';
import { Buffer } from '../../internal/buffer/buffer.ts';
import { DOMException } from '../../internal/dom-exception.ts';
import { atob, btoa } from '../../internal/encoding/base64.ts';
import { TextDecoder } from '../../internal/encoding/text-decoder.ts';
import { TextEncoder } from '../../internal/encoding/text-encoder.ts';
import { AbortController } from '../../internal/events/abort.ts';
import { EventEmitter } from '../../internal/events/emitter.ts';
import { defineLazy } from '../../internal/lazy.ts';
import { queueMicrotask } from '../../internal/loop/microtasks.ts';
import { warn } from '../diagnostics.ts';
import { callPage, checkpoint, enterPage, type Invoker } from '../loop/calls.ts';
import { Deferred } from '../loop/deferred.ts';
import { Source } from '../loop/native.ts';
import { cancelTask, queueTask, type Task } from '../loop/tasks.ts';
import { ORIGIN } from '../net/origin.ts';
import { pageTime } from '../time.ts';
import { QuotaExceededError } from './quota-error.ts';
import type { ElementImpl, EventImpl, Jsdom } from './types.ts';

/** What the parser needs of a `Writable`. It is fed and drained synchronously. */
abstract class ParserInput extends EventEmitter {
  abstract _write(text: string): void;

  write(text: string): void {
    this._write(text);
  }

  end(text: string): void {
    this._write(text);
  }

  destroy(): void {}
}

/** The global object is made anew from a snapshot, so a `WeakMap` would lose its entry. */
class WindowMap extends WeakMap<object, unknown> {
  override get(window: object): unknown {
    return super.get(window === globalThis ? this : window);
  }

  override set(window: object, value: unknown): this {
    return super.set(window === globalThis ? this : window, value);
  }
}

/** jsdom wraps each of the page's listeners, and gives each `onTYPE` handler one of its own. */
type Wrapped = Callback & { objectReference?: unknown };

const listenerInvoker: Invoker<[object, string, Wrapped]> = ([target, type, listener]) => {
  const element = jsdom.wrappers.tryImplForWrapper<ElementImpl>(target);
  const id = element.localName && element.getAttribute('id');
  const name = target === globalThis ? 'DOMWindow' : (element.nodeName ?? target.constructor.name);
  const isHandler = listener.objectReference === listener;
  const { objectReference } = (
    isHandler ? (jsdom.handlers.getCurrentEventHandlerValue(element, type) ?? {}) : listener
  ) as Wrapped;
  return ['event-listener', `${name}${id ? `#${id}` : ''}.on${type}`, objectReference];
};

/** What the patches know as `bucle`. The modules that load scripts and resources add to it. */
export const hooks = {
  AbortController,
  Buffer,
  Deferred,
  DOMException,
  ParserInput,
  QuotaExceededError,
  TextDecoder,
  TextEncoder,
  WindowMap,
  atob,
  btoa,
  checkpoint,
  enterPage,
  react(invoke: (queue: unknown[]) => void, queue: unknown[]): void {
    if (queue.length > 0) enterPage(() => invoke(queue));
  },
  queueMicrotask,
  pageTime,
  performance: { now: () => 0, timeOrigin: 0 },
  setTimeout: (run: () => void, delay: number) => queueTask(Source.timers, 'timeout', run, delay),
  clearTimeout: (task: Task | 0) => cancelTask(task || undefined),
  queueDomTask: (run: () => void) => queueTask(Source.dom, 'task', run),
  callListener(listener: Callback, event: EventImpl): void {
    const target = event.currentTarget;
    callPage(listenerInvoker, [target, event.type, listener], listener, target, [event]);
  },
  // An ASCII name needs no tables, and so no URL parser while the snapshot is made.
  domainToAscii: (domain: string): string | null =>
    /^[\w.-]*$/.test(domain)
      ? domain.toLowerCase()
      : (loadPublic('url') as { domainToASCII(name: string): string }).domainToASCII(domain) ||
        null,
  crypto: {},
  os: {},
  images: {},
  styleChanged(): void {},
  mutated: undefined as Callback | undefined,
  notifying: undefined as Callback | undefined,
};

function forward(target: object, module: string, names: string[]): void {
  for (const name of names) {
    defineLazy(target, { [name]: () => Reflect.get(loadPublic(module) as object, name) });
  }
}
forward(hooks.crypto, 'crypto', ['randomFillSync', 'randomUUID']);
forward(hooks.os, 'os', ['cpus', 'availableParallelism']);

/** The globals that the engine itself provides. */
export const languageGlobals = new Set(Object.getOwnPropertyNames(globalThis));

export const jsdom: Jsdom = loadJsdom(hooks);
export const { tryImplForWrapper: implOf, tryWrapperForImpl: wrapperOf } = jsdom.wrappers;
export const { getInterfaceWrapper: interfaceOf } = jsdom.interfaces;

function reportFromJsdom(_event: string, error: Error): void {
  const missing = error.message.match(/^Not implemented: (.*)/)?.[1];
  if (!missing) warn(`${error.message}: ${(error.cause as Error)?.message}`);
  else if (/navigation|HTMLFormElement/.test(missing)) warn('navigating is not supported');
  else warn(`${missing} is not supported`);
}

export const window = jsdom.windows.createWindow({
  isGlobal: true,
  settings: {
    runScripts: 'dangerously',
    loadSubresources: true,
    pretendToBeVisual: true,
    storageQuota: 5 * 1024 * 1024,
    userAgent: 'Mozilla/5.0 (X11; Linux) bucle',
    cookieJar: new jsdom.cookies.CookieJar(null, { looseMode: true }),
    virtualConsole: { emit: reportFromJsdom },
  },
  documentOptions: {
    url: `${ORIGIN}/`,
    parsingMode: 'html',
    parseOptions: { sourceCodeLocationInfo: true },
  },
});
export const document = window._document;
