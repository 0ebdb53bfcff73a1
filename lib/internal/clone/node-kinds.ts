// The host objects of a Node thread. A module that is not loaded has no instances, so none is
// loaded here until one of its objects arrives.
import { isLoaded } from '../../boot.ts';
import { isPoolMemory } from '../buffer/allocate.ts';
import { env } from '../process/env.ts';
import {
  cloning,
  defineHostKind,
  defineLazyHostKind,
  type HostKind,
  type PortHandle,
} from './kinds.ts';

const exceptions = () => load<typeof import('../dom-exception.ts')>('../dom-exception.ts');
const addresses = () => load<typeof import('./node/addresses.ts')>('./node/addresses.ts');
const streams = () => load<typeof import('./node/web-streams.ts')>('./node/web-streams.ts');
const keys = () => load<typeof import('./node/keys.ts')>('./node/keys.ts');

const exceptionKind: HostKind<Error, [string, string, string | undefined]> = {
  is: (object) => Error.isError(object) && object instanceof exceptions().DOMException,
  pack: ({ message, name, stack }) => [message, name, stack],
  unpack: ([message, name, stack]) =>
    Object.assign(new (exceptions().DOMException)(message, name), { stack }),
};

/** Refused, since a clone would be an empty object. */
const urlKind: HostKind = {
  is: (object) =>
    object instanceof load<typeof import('../url/url.ts')>('../url/url.ts').URL ||
    object instanceof
      load<typeof import('../url/search-params.ts')>('../url/search-params.ts').URLSearchParams,
};

/** Each kind, with the module that makes its instances. */
const LAZY_KINDS: Record<string, [owner: string, get: () => object]> = {
  MessagePort: [
    'internal/threads/message-port',
    () => load<typeof import('../threads/message-port.ts')>('../threads/message-port.ts').portKind,
  ],
  DOMException: ['internal/dom-exception', () => exceptionKind],
  Blob: ['internal/blob', () => load<typeof import('./node/blobs.ts')>('./node/blobs.ts').blobKind],
  FileHandle: [
    'internal/fs/file-handle',
    () => load<typeof import('./node/file-handles.ts')>('./node/file-handles.ts').fileHandleKind,
  ],
  Histogram: [
    'internal/perf/histogram',
    () => load<typeof import('../perf/histogram.ts')>('../perf/histogram.ts').histogramKind,
  ],
  AbortSignal: [
    'internal/clone/node/signals',
    () => load<typeof import('./node/signals.ts')>('./node/signals.ts').signalKind,
  ],
  ReadableStream: ['internal/web-streams/core', () => streams().readableKind],
  WritableStream: ['internal/web-streams/core', () => streams().writableKind],
  TransformStream: ['internal/web-streams/core', () => streams().transformKind],
  BlockList: ['internal/net/block-list', () => addresses().blockListKind],
  SocketAddress: ['internal/net/socket-address', () => addresses().socketAddressKind],
  URL: ['internal/url/url', () => urlKind],
  KeyObject: ['internal/crypto/key-object', () => keys().keyObjectKind],
  CryptoKey: ['internal/crypto/key-object', () => keys().cryptoKeyKind],
};

/** An end of a channel that no `Endpoint` has opened yet. */
export class LooseEnd {
  readonly handle: PortHandle;

  constructor(handle: PortHandle) {
    this.handle = handle;
  }
}

export function defineNodeKinds(): void {
  cloning.error = (message) => new (exceptions().DOMException)(message, 'DataCloneError');
  cloning.isFixed = isPoolMemory;

  defineHostKind<LooseEnd, number>('end', {
    is: (object) => object instanceof LooseEnd,
    transferred: true,
    pack: (end, handles) => handles.push(end.handle) - 1,
    unpack: (index, handles) => new LooseEnd(handles[index]),
  });

  defineHostKind<object, object>('process.env', {
    is: (object) => object === env,
    pack: (variables) => ({ ...variables }),
    unpack: (variables) => variables,
  });

  for (const [name, [owner, get]] of Object.entries(LAZY_KINDS)) {
    defineLazyHostKind(name, () => isLoaded(owner), get);
  }
}
