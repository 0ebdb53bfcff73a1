// `OutgoingMessage`: frames a body, and holds it until the message has its turn on a socket.

import { Buffer } from '../buffer/buffer.ts';
import { isUint8Array } from '../buffer/checks.ts';
import { utf8 } from '../buffer/codecs.ts';
import { codedError, invalidArgType } from '../errors.ts';
import { captureRejectionSymbol, initWithSlots } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import type { SocketResource } from '../net/handle.ts';
import { StreamListeners } from '../streams/base.ts';
import { getDefaultHighWaterMark } from '../streams/state.ts';
import { errnoError } from '../system-error.ts';
import { hasInvalidChar, invalidChar, validateHeaderName } from './checks.ts';
import { constructorOf } from './constructor.ts';
import { writeHead } from './head.ts';
import { native } from './native.ts';
import {
  eachField,
  type GivenHeaders,
  HEADERS,
  HeaderMethods,
  LENIENT,
  UNIQUE_HEADERS,
} from './outgoing-headers.ts';
import { idleNativeSocket, isWiretapped, type Wire } from './wire.ts';

type Chunk = string | Uint8Array;
type Encoding = string | null | undefined;
export interface OutgoingOptions {
  highWaterMark?: number;
  rejectNonStandardBodyWrites?: boolean;
}

export const HIGH_WATER_MARK = Symbol('highWaterMark');
export const ERRORED = Symbol('errored');
/** Called when all is handed to the socket, and when all is written, before the listeners. */
export const ON_HANDED_OVER = Symbol('onHandedOver');
export const ON_WRITTEN = Symbol('onWritten');
export const ON_QUEUED = Symbol('onQueued');
const NEEDS_DRAIN = Symbol('needsDrain');
const IS_WRITTEN = Symbol('isWritten');
const END_CALLBACKS = Symbol('endCallbacks');
const CORKS = Symbol('corks');
const BODY_SIZE = Symbol('bodySize');
const REFUSES_STRAY_BODY = Symbol('refusesStrayBody');

/** A longer body is not worth copying behind its head. */
const LONGEST_JOINED_BODY = 32 * 1024;
const NOT_ASCII = /[^\0-\x7f]/;
const NO_OUTPUT = Object.freeze([]) as never as never[];
const { send: sendNatively } = native;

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
    return this.outputSize + (this.socket?.writableLength ?? 0);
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
    const error = codedError(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable');
    return void this.emit('error', error) as never;
  }

  _implicitHeader(): void {
    const message = 'The _implicitHeader() method is not implemented';
    throw codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', message);
  }

  _storeHeader(startLine: string, headers?: GivenHeaders): void {
    writeHead(this, startLine, headers);
  }

  /** Sends `data`, after the head if that has yet to go. */
  _send(data: Chunk, encoding?: Encoding, callback?: Callback | null): boolean {
    const head = takeHead(this);
    if (head === '') return this._writeRaw(data, encoding, callback);
    const canJoin =
      typeof data === 'string' &&
      (data === '' || encoding === 'latin1' || (isUtf8(encoding) && !NOT_ASCII.test(head)));
    if (canJoin) return this._writeRaw(head + data, data === '' ? 'latin1' : encoding, callback);
    this._writeRaw(head, 'latin1');
    return this._writeRaw(data, encoding, callback);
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
    this[CORKS] = 0;
    this[BODY_SIZE] = 0;
    this[HIGH_WATER_MARK] = options?.highWaterMark ?? getDefaultHighWaterMark(false);
    this[REFUSES_STRAY_BODY] = options?.rejectNonStandardBodyWrites ?? false;
  },
);

const isUtf8 = (encoding: Encoding) => !encoding || encoding === 'utf8' || encoding === 'utf-8';

/** Between two system calls the caches are cold, and this loop beats a call into C++ for longer. */
function isShortAscii(text: string): boolean {
  if (text.length > 128) return false;
  let codes = 0;
  for (let at = 0; at < text.length; at++) codes |= text.charCodeAt(at);
  return codes < 0x80;
}

function sizeOf(chunk: Chunk, encoding: Encoding): number {
  if (typeof chunk !== 'string') return chunk.byteLength;
  if (isUtf8(encoding)) return isShortAscii(chunk) ? chunk.length : utf8.byteLength(chunk);
  // For hex and base64, `byteLength` counts stray characters that are never sent.
  return Buffer.from(chunk, encoding).length;
}

export function withSocket(message: Message, action: (socket: Wire) => unknown): void {
  if (message.socket) action(message.socket);
  else message.once('socket', action);
}

function takeHead(message: Message): string {
  if (message._headerSent || !message._header) return '';
  message._headerSent = true;
  return message._header;
}

function validateChunk(chunk: unknown): void {
  if (typeof chunk === 'string' || isUint8Array(chunk)) return;
  if (chunk !== null) throw invalidArgType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
  throw codedError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
}

function refuseWrite(message: Message, callback: Callback | undefined): void {
  const error = message.finished
    ? codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end')
    : codedError(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');
  const isAnnounced = !message.destroyed;
  nextTick(() => {
    if (typeof callback === 'function') callback(error);
    if (isAnnounced && !message.destroyed) message.emit('error', error);
  });
}

/** Says whether the message may have a body. */
function admitBody(message: Message): boolean {
  if (message._hasBody || !message[REFUSES_STRAY_BODY]) return message._hasBody;
  const problem = 'Adding content for this request method or response status is not allowed.';
  throw codedError(Error, 'ERR_HTTP_BODY_NOT_ALLOWED', problem);
}

function countBody(message: Message, size: number, isLast: boolean): void {
  const total = message[BODY_SIZE] + size;
  const promised = message._contentLength;
  const isBound = promised !== null && message._hasBody && !message.chunkedEncoding;
  if (isBound && !message._removedContLen && (isLast ? total !== promised : total > promised)) {
    const problem = `Response body's content-length of ${total} byte(s) does not match the content-length of ${promised} byte(s) set in header`;
    throw codedError(Error, 'ERR_HTTP_CONTENT_LENGTH_MISMATCH', problem);
  }
  message[BODY_SIZE] = total;
}

function sendBody(message: Message, chunk: Chunk, encoding: Encoding, callback?: Callback) {
  const size = message.chunkedEncoding ? sizeOf(chunk, encoding) : 0;
  if (!message.chunkedEncoding) return message._send(chunk, encoding, callback);
  // An empty chunk would end the body.
  if (size === 0) return message._send('', 'latin1', callback);
  message._send(size.toString(16), 'latin1');
  message._send('\r\n', 'latin1');
  message._send(chunk, encoding);
  return message._send('\r\n', 'latin1', callback);
}

const uncork = (socket: Wire) => socket.uncork();

function writeMore(message: Message, chunk: Chunk, encoding: Encoding, callback?: Callback) {
  validateChunk(chunk);
  if (message.finished || message.destroyed) {
    refuseWrite(message, callback);
    return false;
  }
  if (!message._header) message._implicitHeader();
  if (message.strictContentLength) countBody(message, sizeOf(chunk, encoding), false);
  if (!admitBody(message)) {
    if (typeof callback === 'function') nextTick(callback);
    return true;
  }
  // All that is written in one callback leaves in one packet.
  const { socket } = message;
  if (socket && !socket.writableCorked) {
    socket.cork();
    nextTick(uncork, socket);
  }
  const hasRoom = sendBody(message, chunk, encoding, callback);
  if (!hasRoom) message[NEEDS_DRAIN] = true;
  return hasRoom;
}

function callWhenWritten(message: Message, callback: Callback): void {
  message[END_CALLBACKS] ??= [];
  message[END_CALLBACKS].push(callback);
}

function endAgain(message: Message, chunk: unknown, callback?: Callback): void {
  if (chunk) {
    refuseWrite(message, callback);
  } else if (typeof callback === 'function') {
    const problem = 'Cannot call end after a stream was finished';
    if (!message.writableFinished) callWhenWritten(message, callback);
    else callback(codedError(Error, 'ERR_STREAM_ALREADY_FINISHED', problem));
  }
}

function endWith(
  message: Message,
  chunk: Chunk | null | undefined,
  encoding: Encoding,
  callback?: Callback,
): void {
  if (message.finished) {
    endAgain(message, chunk, callback);
    return;
  }
  if (chunk) validateChunk(chunk);
  let body = chunk || undefined;
  if (body !== undefined && message.destroyed) {
    refuseWrite(message, undefined);
    body = undefined;
  }
  const size = body === undefined ? 0 : sizeOf(body, encoding);
  if (!message._header) {
    message._contentLength = size;
    message._implicitHeader();
  }
  if (message.strictContentLength) countBody(message, size, true);
  if (body !== undefined && (!admitBody(message) || size === 0)) body = undefined;
  if (typeof callback === 'function') callWhenWritten(message, callback);

  const { socket } = message;
  const hasTurn = socket?._httpMessage === message;
  const isSmall = size <= LONGEST_JOINED_BODY && (typeof body !== 'string' || isUtf8(encoding));
  const handle = hasTurn && isSmall && message.outputData.length === 0 && idleNativeSocket(socket);
  if (handle) sendWhole(message, handle, body, size);
  else sendInPieces(message, body, encoding);
  message.finished = true;
  if (hasTurn && message.outputData.length === 0) message[ON_HANDED_OVER]();
}

function lastChunkOf(message: Message): string | undefined {
  return message._hasBody && message.chunkedEncoding ? `0\r\n${message._trailer}\r\n` : undefined;
}

/** What is left of the message goes to the kernel in one call, and past the socket's buffer. */
function sendWhole(
  message: Message,
  handle: SocketResource,
  body: Chunk | undefined,
  size: number,
) {
  const socket = message.socket!;
  let head = takeHead(message);
  let tail = lastChunkOf(message);
  if (tail !== undefined && body !== undefined) {
    head += `${size.toString(16)}\r\n`;
    tail = `\r\n${tail}`;
  }
  // Text that is all ASCII reads the same as Latin-1, which is quicker to copy.
  const outcome =
    typeof body === 'string' && body.length === size
      ? sendNatively(handle, head + body, undefined, tail)
      : sendNatively(handle, head, body, tail);
  if (socket.timeout) socket._unrefTimer!();
  if (outcome === 0) {
    nextTick(concludeWriting, message);
  } else if (typeof outcome === 'number') {
    const error = errnoError(outcome, 'write');
    nextTick(concludeWriting, message, error);
    socket.destroy(error);
  } else {
    socket.write(outcome, undefined, concludeWriting.bind(undefined, message));
  }
}

function sendInPieces(message: Message, body: Chunk | undefined, encoding: Encoding): void {
  const { socket } = message;
  socket?.cork();
  if (body !== undefined) sendBody(message, body, encoding);
  message._send(lastChunkOf(message) ?? '', 'latin1', concludeWriting.bind(undefined, message));
  message[CORKS] = 0;
  for (let corks = socket?.writableCorked ?? 0; corks > 0; corks--) socket!.uncork();
}

function concludeWriting(message: Message, error?: Error | null): void {
  const callbacks = message[END_CALLBACKS];
  message[IS_WRITTEN] = !error;
  message[END_CALLBACKS] = null;
  if (callbacks !== null) for (const callback of callbacks) callback(error ?? null);
  if (error || message.socket?._hadError) return;
  message[ON_WRITTEN]();
  if (message._events.finish !== undefined || isWiretapped(message)) message.emit('finish');
}

function writeQueued(message: Message, socket: Wire): boolean {
  const { outputData, outputSize } = message;
  message.outputData = NO_OUTPUT;
  message.outputSize = 0;
  let hasRoom = true;
  socket.cork();
  for (const { data, encoding, callback } of outputData) {
    hasRoom = socket.write(data, encoding, callback);
  }
  socket.uncork();
  message[ON_QUEUED](-outputSize);
  return hasRoom;
}

/** The message has its turn on `message.socket`. */
export function startSending(message: Message): void {
  const { socket } = message;
  if (!socket?.writable) return;
  for (let corks = message[CORKS]; corks > 0; corks--) socket.cork();
  const hasRoom = message.outputData.length > 0 && writeQueued(message, socket);
  if (message.finished) message[ON_HANDED_OVER]();
  else if (hasRoom) announceDrain(message);
}

export function announceDrain(message: Message | null | undefined): void {
  if (!message || message.finished || !message[NEEDS_DRAIN]) return;
  message[NEEDS_DRAIN] = false;
  message.emit('drain');
}

export function announceClose(message: Message): void {
  if (message._closed) return;
  message.destroyed = true;
  message._closed = true;
  if (message._events.close !== undefined || isWiretapped(message)) message.emit('close');
}
