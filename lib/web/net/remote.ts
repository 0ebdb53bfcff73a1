// Requests to other servers, for scripts, style sheets and `XMLHttpRequest`.
import { Source } from '../loop/native.ts';
import { queueTask } from '../loop/tasks.ts';
import { network } from './fetch.ts';
import type { WholeReply } from './origin.ts';
import { failure } from './request.ts';

export interface RemoteResponse {
  url: string;
  status: number;
  statusText: string;
  headers: Iterable<[string, string]>;
  body: { getReader(): { read(): Promise<{ value?: Uint8Array }> } } | null;
  bytes(): Promise<Uint8Array>;
}

export const fetchRemote = (url: string, init?: object) =>
  network.fetch(url, init) as Promise<RemoteResponse>;

export function headOf({ url, status, statusText, headers }: RemoteResponse) {
  return { url, status, statusText, headers: Object.fromEntries(headers) };
}

export function requestRemote(url: string, done: (reply: WholeReply) => void): void {
  fetchRemote(url)
    .then(async (response) => ({ ...headOf(response), body: await response.bytes() }))
    .catch((error) => failure(url, (error.cause ?? error).message))
    .then((reply) => queueTask(Source.network, 'fetch', () => done(reply)));
}
