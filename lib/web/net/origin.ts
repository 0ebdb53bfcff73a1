// The page's origin, which serves the page's own folder and nothing else.
import { TextEncoder } from '../../internal/encoding/text-encoder.ts';
import { errnoName, systemErrorMap } from '../../internal/system-error.ts';

export const ORIGIN = 'http://localhost';

type Read = Uint8Array | number;

const native = binding<{
  readNow(folder: string, path: string): Read;
  readLater(folder: string, path: string, done: (read: Read) => void): void;
}>('folder');

export interface WholeReply {
  url: string;
  status: number;
  statusText: string;
  headers: Record<string, string>;
  body: Uint8Array;
  /** Why the status is not 200, for a diagnostic. */
  problem?: string;
}

const TYPES: Record<string, string> = {
  css: 'text/css; charset=utf-8',
  html: 'text/html; charset=utf-8',
  js: 'text/javascript; charset=utf-8',
  json: 'application/json',
  mjs: 'text/javascript; charset=utf-8',
  mts: 'text/javascript; charset=utf-8',
  sse: 'text/event-stream',
  svg: 'image/svg+xml',
  ts: 'text/javascript; charset=utf-8',
  txt: 'text/plain; charset=utf-8',
  wasm: 'application/wasm',
  xml: 'application/xml',
};

/** A real path that ends in a slash. */
let folder = '/';

export const pageFolder = (): string => folder;

export function serveFolder(realPath: string): void {
  folder = realPath.endsWith('/') ? realPath : `${realPath}/`;
}

export const isServed = (url: string): boolean => url.startsWith(`${ORIGIN}/`);

/** What stack traces and tools call a script: its file, if the origin serves it. */
export function nameOfUrl(url: string): string {
  if (!isServed(url)) return url;
  const path = url.slice(ORIGIN.length + 1).replace(/[?#].*/s, '');
  try {
    return folder + decodeURIComponent(path);
  } catch {
    return folder + path;
  }
}

export function urlOfName(name: string): string {
  if (!name.startsWith(folder)) return name;
  const path = encodeURI(name.slice(folder.length)).replace(/[?#]/g, encodeURIComponent);
  return `${ORIGIN}/${path}`;
}

function replyFor(url: string, read: Read): WholeReply {
  if (typeof read !== 'number') {
    const extension = nameOfUrl(url).split('.').at(-1)!.toLowerCase();
    const type = Object.hasOwn(TYPES, extension) ? TYPES[extension] : 'application/octet-stream';
    const headers = { 'content-type': type, 'content-length': `${read.length}` };
    return { url, status: 200, statusText: 'OK', headers, body: read };
  }
  const outside = errnoName(read) === 'EXDEV';
  return {
    url,
    status: outside ? 403 : 404,
    statusText: outside ? 'Forbidden' : 'Not Found',
    headers: { 'content-type': 'text/plain' },
    body: new TextEncoder().encode(outside ? 'forbidden' : 'not found'),
    problem: outside ? "it is outside the page's folder" : systemErrorMap().get(read)?.[1],
  };
}

/** A path that climbs out is refused unread, so that the reply does not say what exists there. */
function pathOf(url: string): string {
  const path = nameOfUrl(url);
  return path.split('/').includes('..') ? `${folder}..` : path;
}

export function serveNow(url: string): WholeReply {
  return replyFor(url, native.readNow(folder, pathOf(url)));
}

/** Calls `done` from a later task. */
export function serve(url: string, done: (reply: WholeReply) => void): void {
  native.readLater(folder, pathOf(url), (read) => done(replyFor(url, read)));
}
