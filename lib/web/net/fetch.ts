// `fetch`, `EventSource` and the connection under `WebSocket`, from the classes that Node has too.
import { undiciFor } from '../../internal/fetch/undici.ts';
import { nextTick } from '../../internal/loop/ticks.ts';
import { URL } from '../../internal/url/url.ts';
import { dispatchTrusted } from '../dom/events.ts';
import { document, interfaceOf } from '../dom/jsdom.ts';
import { Source } from '../loop/native.ts';
import { cancelTask, queueTask, type Task } from '../loop/tasks.ts';
import { dispatcher } from './dispatcher.ts';
import { forms } from './forms.ts';
import { isHeld, isOk, request } from './request.ts';

const FAILED = 'Failed to fetch';

export const network = undiciFor({
  getGlobalDispatcher: () => dispatcher,
  networkErrorText: FAILED,
  forms,
  createMessageEvent: (type, init) => interfaceOf('MessageEvent').create(globalThis, [type, init]),
});

// The package resolves relative URLs against this.
Object.defineProperty(globalThis, Symbol.for('undici.globalOrigin.1'), {
  get: () => new URL(document.baseURLSerialized()),
});

export const { Headers, Request, Response } = network;

// A body is never read within the task that asks for it, even if it is all there.
const inTask = (body: unknown) =>
  new Promise((resolve) => queueTask(Source.dom, 'body', () => resolve(body)));
for (const { prototype } of [Request, Response]) {
  for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
    const read = prototype[name];
    Object.assign(prototype, {
      [name]() {
        return read.call(this).then(inTask);
      },
    });
  }
}

function fetchHeld(url: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    request(url, 'fetch', (reply) => {
      if (isOk(reply)) resolve(Reflect.construct(Response, [reply.body, reply]));
      else reject(new TypeError(FAILED));
    });
  });
}

export function fetch(input: unknown, init: unknown): Promise<unknown> {
  return typeof input === 'string' && isHeld(input) ? fetchHeld(input) : network.fetch(input, init);
}

const CONNECTING = 0;
const CLOSED = 2;
const FOR_EVER = Number.MAX_VALUE;

type Base = new () => { readyState: number; close(): void };

export class EventSource extends (network.EventSource as Base) {
  /** Keeps the page open until the next connection, which the package's own timer does not. */
  #retrying: Task | undefined;

  override close(): void {
    cancelTask(this.#retrying);
    super.close();
  }

  /** The package may fire inside a microtask, where the page's own could not run in between. */
  dispatchEvent(event: object): boolean {
    const state = this.readyState;
    cancelTask(this.#retrying);
    if (state === CONNECTING)
      this.#retrying = queueTask(Source.timers, 'EventSource', () => {}, FOR_EVER);
    nextTick(
      () => (state === CLOSED || this.readyState !== CLOSED) && dispatchTrusted(this, event),
    );
    return true;
  }
}
