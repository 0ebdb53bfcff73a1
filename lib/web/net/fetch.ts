// `fetch`, `EventSource` and the connection under `WebSocket`, from the classes that Node has too.
import { undiciFor } from '../../internal/fetch/undici.ts';
import { nextTick } from '../../internal/loop/ticks.ts';
import { URL } from '../../internal/url/url.ts';
import { dispatchTrusted } from '../dom/events.ts';
import { document, interfaceOf } from '../dom/jsdom.ts';
import { prototypeOf } from '../dom/members.ts';
import { dispatcher } from './dispatcher.ts';
import { isOk, request } from './request.ts';

export const network = undiciFor({
  getGlobalDispatcher: () => dispatcher,
  createMessageEvent: (type, init) => interfaceOf('MessageEvent').create(globalThis, [type, init]),
});

// The package resolves relative URLs against this, and takes a body of this class for a form.
Object.defineProperty(globalThis, Symbol.for('undici.globalOrigin.1'), {
  get: () => new URL(document.baseURLSerialized()),
});
Object.setPrototypeOf(prototypeOf('FormData'), network.FormData.prototype);

export const { Headers, Request, Response } = network;

function fetchBlob(url: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    request(url, 'fetch', (reply) => {
      if (isOk(reply)) resolve(Reflect.construct(Response, [reply.body, reply]));
      else reject(new TypeError('Failed to fetch'));
    });
  });
}

export function fetch(input: unknown, init: unknown): Promise<unknown> {
  const isBlob = typeof input === 'string' && input.startsWith('blob:');
  return isBlob ? fetchBlob(input) : network.fetch(input, init);
}

const CLOSED = 2;

export class EventSource extends (network.EventSource as new () => { readyState: number }) {
  /** The package may fire inside a microtask, where the page's own could not run in between. */
  dispatchEvent(event: object): boolean {
    const state = this.readyState;
    nextTick(
      () => (state === CLOSED || this.readyState !== CLOSED) && dispatchTrusted(this, event),
    );
    return true;
  }
}
