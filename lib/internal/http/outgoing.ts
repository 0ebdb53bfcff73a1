// `OutgoingMessage`, which holds its output until it has its turn on a socket.

import { captureRejectionSymbol, initWithSlots } from '../events/emitter.ts';
import { StreamListeners } from '../streams/base.ts';
import { cannotPipe, notImplemented } from '../streams/errors.ts';
import { getDefaultHighWaterMark } from '../streams/state.ts';
import { hasInvalidChar, invalidChar, validateHeaderName } from './checks.ts';
import { constructorOf } from './constructor.ts';
import type { Gathered } from './gathered.ts';
import { writeHead } from './head.ts';
import {
  eachField,
  type GivenHeaders,
  HEADERS,
  HeaderMethods,
  LENIENT,
  UNIQUE_HEADERS,
} from './outgoing-headers.ts';
import {
  BODY_SIZE,
  type Chunk,
  CORKS,
  END_CALLBACKS,
  type Encoding,
  ERRORED,
  GATHERED,
  HIGH_WATER_MARK,
  IS_WRITTEN,
  NEEDS_DRAIN,
  NO_OUTPUT,
  ON_HANDED_OVER,
  ON_QUEUED,
  ON_WRITTEN,
  REFUSES_STRAY_BODY,
} from './outgoing-state.ts';
import {
  endWith,
  sendAfterHead,
  sendGathered,
  withSocket,
  writeMore,
  writeQueued,
} from './sending.ts';
import { isWiretapped, type Wire } from './wire.ts';

export interface OutgoingOptions {
  highWaterMark?: number;
  rejectNonStandardBodyWrites?: boolean;
}

class Message extends HeaderMethods {
  declare socket: Wire | null;
  declare outputData: { data: Chunk; encoding: Encoding; callback: Callback | null | undefined }[];
  declare outputSize: number;
  declare writable: boolean;
  declare destroyed: boolean;
  declare finished: boolean;
  declare chunkedEncoding: boolean;
  declare shouldKeepAlive: boolean;
  declare useChunkedEncodingByDefault: boolean;
  declare maxRequestsOnConnectionReached: boolean;
  declare strictContentLength: boolean;
  declare statusCode?: number;
  declare agent?: unknown;
  /** The connection ends after this message. */
  declare _last: boolean;
  declare _contentLength: number | null;
  declare _hasBody: boolean;
  declare _trailer: string;
  declare _headerSent: boolean;
  declare _closed: boolean;
  declare _keepAliveTimeout: number;
  declare _maxRequestsPerSocket: number;
  declare [HIGH_WATER_MARK]: number;
  declare [ERRORED]: unknown;
  declare [NEEDS_DRAIN]: boolean;
  declare [IS_WRITTEN]: boolean;
  declare [END_CALLBACKS]: Callback[] | null;
  declare [GATHERED]: Gathered | null;
  declare [CORKS]: number;
  declare [BODY_SIZE]: number;
  declare [REFUSES_STRAY_BODY]: boolean;

  get connection(): Wire | null {
    return this.socket;
  }
  set connection(socket) {
    this.socket = socket;
  }
  get errored(): unknown {
    return this[ERRORED];
  }
  get closed(): boolean {
    return this._closed;
  }
  get writableEnded(): boolean {
    return this.finished;
  }
  get writableFinished(): boolean {
    return this[IS_WRITTEN];
  }
  get writableLength(): number {
    return this.outputSize + (this[GATHERED]?.length ?? 0) + (this.socket?.writableLength ?? 0);
  }
  get writableHighWaterMark(): number {
    return this.socket?.writableHighWaterMark ?? this[HIGH_WATER_MARK];
  }
  get writableNeedDrain(): boolean {
    return !this.destroyed && !this.finished && this[NEEDS_DRAIN];
  }
  get writableCorked(): number {
    return this[CORKS];
  }
  get writableObjectMode(): boolean {
    return false;
  }

  cork(): void {
    this[CORKS]++;
    this.socket?.cork();
  }

  uncork(): void {
    if (this[CORKS] === 0) return;
    this[CORKS]--;
    this.socket?.uncork();
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    if (callback) this.on('timeout', callback);
    withSocket(this, (socket) => socket.setTimeout?.(milliseconds));
    return this;
  }

  destroy(error?: unknown): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[ERRORED] = error;
    withSocket(this, (socket) => socket.destroy(error));
    return this;
  }

  addTrailers(trailers: GivenHeaders): void {
    let text = '';
    eachField(trailers, (name, value) => {
      validateHeaderName(name, 'Trailer name');
      const isJoined = Array.isArray(value) && this[UNIQUE_HEADERS]?.has(name.toLowerCase());
      for (const each of isJoined ? [value.join('; ')] : [value].flat()) {
        const line = `${each}`;
        if (hasInvalidChar(line, this[LENIENT])) throw invalidChar('trailer content', name);
        text += `${name}: ${line}\r\n`;
      }
    });
    this._trailer = text;
  }

  flushHeaders(): void {
    if (!this._header) this._implicitHeader();
    this._send('');
  }

  write(chunk: Chunk, encoding?: Encoding | Callback, callback?: Callback): boolean {
    if (typeof encoding === 'function') return writeMore(this, chunk, undefined, encoding);
    return writeMore(this, chunk, encoding, callback);
  }

  end(chunk?: Chunk | Callback | null, encoding?: Encoding | Callback, callback?: Callback): this {
    if (typeof chunk === 'function') endWith(this, undefined, undefined, chunk);
    else if (typeof encoding === 'function') endWith(this, chunk, undefined, encoding);
    else endWith(this, chunk, encoding, callback);
    return this;
  }

  override pipe(): never {
    return void this.emit('error', cannotPipe()) as never;
  }

  _implicitHeader(): void {
    throw notImplemented('_implicitHeader()');
  }

  /** The socket calls this before it ends. */
  _flush(): void {
    sendGathered(this);
  }

  _storeHeader(startLine: string, headers?: GivenHeaders): void {
    writeHead(this, startLine, headers);
  }

  /** Sends `data`, after the head if that has yet to go. */
  _send(data: Chunk, encoding?: Encoding, callback?: Callback | null): boolean {
    return sendAfterHead(this, data, encoding, callback);
  }

  _writeRaw(data: Chunk, encoding?: Encoding, callback?: Callback | null): boolean {
    const { socket } = this;
    if (socket?.destroyed) return false;
    if (socket?._httpMessage === this && socket.writable) {
      if (this.outputData.length > 0) writeQueued(this, socket);
      return socket.write(data, encoding, callback);
    }
    if (this.outputData === NO_OUTPUT) this.outputData = [];
    this.outputData.push({ data, encoding, callback });
    this.outputSize += data.length;
    this[ON_QUEUED](data.length);
    return this.outputSize < this[HIGH_WATER_MARK];
  }

  [ON_QUEUED](_size: number): void {}
  [ON_WRITTEN](): void {}

  [ON_HANDED_OVER](): void {
    if (this._events.prefinish !== undefined || isWiretapped(this)) this.emit('prefinish');
  }

  override [captureRejectionSymbol](error: unknown): void {
    this.destroy(error);
  }
}

// Few messages change these, so they need no room in each.
Object.assign(Message.prototype, {
  strictContentLength: false,
  maxRequestsOnConnectionReached: false,
  _trailer: '',
  [UNIQUE_HEADERS]: null,
  [ERRORED]: null,
});

export type OutgoingMessage = Message;
export const OutgoingMessage = constructorOf(
  Message,
  function OutgoingMessage(options?: OutgoingOptions) {
    initWithSlots(this, new StreamListeners(), undefined);
    this.socket = null;
    this.outputData = NO_OUTPUT;
    this.outputSize = 0;
    this.writable = true;
    this.destroyed = false;
    this.finished = false;
    this.chunkedEncoding = false;
    this.shouldKeepAlive = true;
    this.useChunkedEncodingByDefault = true;
    this.sendDate = false;
    this._last = false;
    this._removedConnection = false;
    this._removedContLen = false;
    this._removedTE = false;
    this._contentLength = null;
    this._hasBody = true;
    this._header = null;
    this._headerSent = false;
    this._closed = false;
    this._keepAliveTimeout = 0;
    this._maxRequestsPerSocket = 0;
    this[HEADERS] = null;
    this[LENIENT] = false;
    this[NEEDS_DRAIN] = false;
    this[IS_WRITTEN] = false;
    this[END_CALLBACKS] = null;
    this[GATHERED] = null;
    this[CORKS] = 0;
    this[BODY_SIZE] = 0;
    this[HIGH_WATER_MARK] = options?.highWaterMark ?? getDefaultHighWaterMark(false);
    this[REFUSES_STRAY_BODY] = options?.rejectNonStandardBodyWrites ?? false;
  },
);
