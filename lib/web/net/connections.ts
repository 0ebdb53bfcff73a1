// What jsdom's `XMLHttpRequest` and `WebSocket` get their replies from.
import { hooks, jsdom } from '../dom/jsdom.ts';
import type { HeaderList } from '../dom/types.ts';
import { Deferred } from '../loop/deferred.ts';
import { Source } from '../loop/native.ts';
import { queueTask } from '../loop/tasks.ts';
import type { WholeReply } from './origin.ts';
import { isRemote, problemOf, request, requestNow, resolveUrl } from './request.ts';

interface Wanted {
  url: string;
  method: string;
  requestHeaders: HeaderList;
  body: Uint8Array | null;
}

interface Signal {
  aborted: boolean;
  addEventListener(type: string, listener: () => void): void;
}

const { AbortController } = globalThis as unknown as {
  AbortController: new () => { signal: object; abort(): void };
};
const HIDDEN_HEADERS = new Set(['set-cookie']);
const NETWORK_ERROR = { type: 'error' };

/** `read` gives the next piece of the body, or nothing at its end. */
function responseOf(head: Omit<WholeReply, 'body'>, read: () => unknown): object {
  const headers = jsdom.headerLists.fromJSON(head.headers);
  return { ...head, headers, filteredResponseHeaders: HIDDEN_HEADERS, body: true, read };
}

function fetchLocal({ url, method }: Wanted, signal: Signal): Deferred {
  return new Deferred((resolve) => {
    request(url, 'xmlhttprequest', (reply) => {
      const pieces = method === 'HEAD' || reply.body.length === 0 ? [] : [reply.body];
      const read = () =>
        new Deferred((give) =>
          queueTask(Source.network, 'XMLHttpRequest', () => give(pieces.pop())),
        );
      resolve(reply.status === 0 || signal.aborted ? NETWORK_ERROR : responseOf(reply, read));
    });
  });
}

async function fetchRemote({ url, method, requestHeaders, body }: Wanted, signal: Signal) {
  const remote = load<typeof import('./remote.ts')>('./remote.ts');
  const controller = new AbortController();
  signal.addEventListener('abort', () => controller.abort());
  const init = { method, body, headers: [...requestHeaders], signal: controller.signal };
  const response = await remote.fetchRemote(url, init);
  const reader = response.body?.getReader();
  return responseOf(remote.headOf(response), async () => (await reader?.read())?.value);
}

Object.assign(hooks, {
  fetchForXhr: (wanted: Wanted, signal: Signal) =>
    (isRemote(wanted.url) ? fetchRemote : fetchLocal)(wanted, signal),

  fetchForXhrNow(url: string): object {
    const reply = requestNow(url);
    return {
      ...reply,
      error: reply.status === 0 && problemOf(reply),
      responseURL: url,
      responseBytes: reply.body,
      totalReceivedChunkSize: reply.body.length,
      responseHeaders: reply.headers,
      filteredResponseHeaders: HIDDEN_HEADERS,
      uploadComplete: true,
    };
  },

  webSocketUrl: (url: string) => resolveUrl(url)?.replace(/^http/, 'ws') ?? url,

  openWebSocket(url: string, { protocols, headers }: Record<string, unknown>): object {
    const { network } = load<typeof import('./fetch.ts')>('./fetch.ts');
    return Reflect.construct(network.WebSocket, [url, { protocols, headers }]);
  },
});
