// Frames an outgoing message's body, and hands it to the socket in as few writes as it can.

import { Buffer } from '../buffer/buffer.ts';
import { isUint8Array } from '../buffer/checks.ts';
import { utf8 } from '../buffer/codecs.ts';
import { codedError, invalidArgType } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import type { SocketResource } from '../net/handle.ts';
import { alreadyFinished, nullValues, streamDestroyed, writeAfterEnd } from '../streams/errors.ts';
import { errnoError } from '../system-error.ts';
import { Gathered } from './gathered.ts';
import { native } from './native.ts';
import type { OutgoingMessage as Message } from './outgoing.ts';
import {
  BODY_SIZE,
  type Chunk,
  CORKS,
  END_CALLBACKS,
  type Encoding,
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
import { idleNativeSocket, isWiretapped, type Wire } from './wire.ts';

/** A longer body is not worth copying behind its head. */
const LONGEST_JOINED_BODY = 32 * 1024;
const NOT_ASCII = /[^\0-\x7f]/;
const { send: sendNatively } = native;

const isUtf8 = (encoding: Encoding) => !encoding || encoding === 'utf8' || encoding === 'utf-8';

const isShortText = (chunk: Chunk, encoding: Encoding) =>
  typeof chunk === 'string' && chunk.length <= LONGEST_JOINED_BODY && isUtf8(encoding);

/** Lines are Latin-1, but ASCII can go as UTF-8, which a socket takes without a buffer. */
const encodingOfLines = (lines: string) => (NOT_ASCII.test(lines) ? 'latin1' : 'utf8');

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

export function sendAfterHead(
  message: Message,
  data: Chunk,
  encoding: Encoding,
  callback?: Callback | null,
): boolean {
  const head = takeHead(message);
  if (head === '') return message._writeRaw(data, encoding, callback);
  const headEncoding = encodingOfLines(head);
  if (data === '' || (isShortText(data, encoding) && headEncoding === 'utf8')) {
    return message._writeRaw(head + data, headEncoding, callback);
  }
  message._writeRaw(head, headEncoding);
  return message._writeRaw(data, encoding, callback);
}

function validateChunk(chunk: unknown): void {
  if (typeof chunk === 'string' || isUint8Array(chunk)) return;
  if (chunk !== null) throw invalidArgType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
  throw nullValues();
}

function refuseWrite(message: Message, callback: Callback | undefined): void {
  const error = message.finished ? writeAfterEnd() : streamDestroyed('write');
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
  if (!message.chunkedEncoding) return message._send(chunk, encoding, callback);
  const size = sizeOf(chunk, encoding);
  // An empty chunk would end the body.
  if (size === 0) return message._send('', 'utf8', callback);
  message._send(size.toString(16), 'utf8');
  message._send('\r\n', 'utf8');
  message._send(chunk, encoding);
  return message._send('\r\n', 'utf8', callback);
}

/** The native socket, if it is this message's turn and nothing is waiting to go before. */
function clearWay(message: Message): SocketResource | undefined {
  const { socket } = message;
  const isNext = socket?._httpMessage === message && message.outputData.length === 0;
  return isNext ? idleNativeSocket(socket) : undefined;
}

function canGather(message: Message, chunk: Chunk, encoding: Encoding): boolean {
  const length = chunk.length + (message[GATHERED]?.length ?? 0);
  return (
    (typeof chunk !== 'string' || isUtf8(encoding)) &&
    length < Math.min(LONGEST_JOINED_BODY, message[HIGH_WATER_MARK]) &&
    // Node joins the chunks of a response, but not those of a request.
    (message.statusCode !== undefined || !message.chunkedEncoding) &&
    clearWay(message) !== undefined
  );
}

export function sendGathered(message: Message): void {
  const { socket, [GATHERED]: gathered } = message;
  if (gathered === null) return;
  message[GATHERED] = null;
  const callback = gathered.joinedCallback();
  if (!socket || socket.destroyed) {
    if (callback) nextTick(callback, streamDestroyed('write'));
    return;
  }
  socket.cork();
  sendBody(message, gathered.joined(), 'utf8', callback);
  socket.uncork();
}

const uncork = (socket: Wire) => socket.uncork();

export function writeMore(message: Message, chunk: Chunk, encoding: Encoding, callback?: Callback) {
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
  if (canGather(message, chunk, encoding)) {
    if (message[GATHERED] === null) nextTick(sendGathered, message);
    message[GATHERED] ??= new Gathered();
    message[GATHERED].add(chunk, callback);
    return true;
  }
  const { socket } = message;
  if (socket && !socket.writableCorked) {
    socket.cork();
    nextTick(uncork, socket);
  }
  sendGathered(message);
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
    if (!message.writableFinished) callWhenWritten(message, callback);
    else callback(alreadyFinished('end'));
  }
}

export function endWith(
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
  let size = body === undefined ? 0 : sizeOf(body, encoding);
  if (!message._header) {
    message._contentLength = size;
    message._implicitHeader();
  }
  if (message.strictContentLength) countBody(message, size, true);
  if (body !== undefined && (!admitBody(message) || size === 0)) body = undefined;

  const hasTurn = message.socket?._httpMessage === message;
  const isSmall = size <= LONGEST_JOINED_BODY && (typeof body !== 'string' || isUtf8(encoding));
  const handle = isSmall && clearWay(message);
  if (handle && message[GATHERED] !== null) {
    body = takeGathered(message, body);
    size = body === undefined ? 0 : sizeOf(body, 'utf8');
  }
  if (typeof callback === 'function') callWhenWritten(message, callback);
  if (handle) sendWhole(message, handle, body, size);
  else sendInPieces(message, body, encoding);
  message.finished = true;
  if (hasTurn && message.outputData.length === 0) message[ON_HANDED_OVER]();
}

/** What was gathered and then `last`, unless that comes to nothing. */
function takeGathered(message: Message, last: Chunk | undefined): Chunk | undefined {
  const gathered = message[GATHERED]!;
  const callback = gathered.joinedCallback();
  message[GATHERED] = null;
  if (callback) callWhenWritten(message, callback);
  if (last !== undefined) gathered.add(last);
  const whole = gathered.joined();
  return whole.length > 0 ? whole : undefined;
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
  sendGathered(message);
  if (body !== undefined) sendBody(message, body, encoding);
  const last = lastChunkOf(message) ?? '';
  message._send(last, encodingOfLines(last), concludeWriting.bind(undefined, message));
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

export function writeQueued(message: Message, socket: Wire): boolean {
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
