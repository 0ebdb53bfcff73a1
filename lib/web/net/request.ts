// Where a page's request goes: to its folder, to data that it holds itself, or to the network.
import { URL } from '../../internal/url/url.ts';
import { document, hooks, implOf, interfaceOf, jsdom } from '../dom/jsdom.ts';
import type { BlobImpl, ElementImpl } from '../dom/types.ts';
import { Deferred } from '../loop/deferred.ts';
import { Source } from '../loop/native.ts';
import { queueTask } from '../loop/tasks.ts';
import { noteResource } from '../performance/timeline.ts';
import { pageTime } from '../time.ts';
import { isServed, ORIGIN, serve, serveNow, type WholeReply } from './origin.ts';

const blobs = new Map<string, BlobImpl>();
let lastBlob = 0;

export function createObjectURL(blob: unknown): string {
  if (!interfaceOf('Blob').is(blob)) throw new TypeError('createObjectURL needs a Blob.');
  const url = `blob:${ORIGIN}/${++lastBlob}`;
  blobs.set(url, implOf(blob));
  return url;
}

export function revokeObjectURL(url: unknown): void {
  blobs.delete(`${url}`);
}

/** Undefined if `url` cannot be parsed. */
export function resolveUrl(url: unknown, base = document.baseURLSerialized()): string | undefined {
  return URL.parse(`${url}`, base)?.href;
}

export const isHeld = (url: string) => /^(data|blob):/.test(url);
export const isRemote = (url: string): boolean => !isServed(url) && /^https?:/.test(url);

/** The reply for a URL that is neither served nor remote. Status 0 is a network error. */
function heldReply(url: string): WholeReply {
  const data = url.startsWith('data:') ? jsdom.dataUrls(url) : undefined;
  const blob = blobs.get(url);
  const body = data?.body ?? blob?._bytes;
  if (body) {
    const headers = { 'content-type': `${data?.mimeType ?? blob?.type}` };
    return { url, status: 200, statusText: 'OK', headers, body };
  }
  const refusal = url.startsWith('file:') ? 'a page reads no file: URL' : 'unsupported scheme';
  return failure(url, isHeld(url) ? 'there is no such data' : refusal);
}

export function failure(url: string, problem: string): WholeReply {
  return { url, status: 0, statusText: '', headers: {}, body: new Uint8Array(), problem };
}

/** Blocks until the reply is here. */
export function requestNow(url: string): WholeReply {
  if (isRemote(url)) return failure(url, 'synchronous requests to other servers are not supported');
  return isServed(url) ? serveNow(url) : heldReply(url);
}

/** Calls `done` from a later task. `initiator` is for the resource's performance entry. */
export function request(url: string, initiator: string, done: (reply: WholeReply) => void): void {
  if (isServed(url)) {
    const began = pageTime();
    serve(url, (reply) => {
      noteResource(reply, initiator, began);
      done(reply);
    });
  } else if (isRemote(url)) {
    load<typeof import('./remote.ts')>('./remote.ts').requestRemote(url, done);
  } else {
    const reply = heldReply(url);
    queueTask(Source.network, 'fetch', () => done(reply));
  }
}

export const isOk = ({ status }: WholeReply): boolean => status >= 200 && status < 300;
export const problemOf = (reply: WholeReply): string => reply.problem ?? `status ${reply.status}`;

Object.assign(hooks, {
  /** For style sheets and frames. */
  fetchResource: ({ url, element }: { url: string; element: ElementImpl }) =>
    new Deferred((resolve, reject) => {
      request(url, element.localName, (reply) => {
        if (isOk(reply)) resolve({ ...reply, ok: true });
        else reject(new Error(problemOf(reply)));
      });
    }),
});
