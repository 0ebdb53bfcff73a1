// `IncomingMessage`. Most requests have no body and most handlers read few headers, so the stream's
// state and each form of the headers are built when they are first asked for.

import type { AbortController, AbortSignal } from '../events/abort.ts';
import { nextTick } from '../loop/ticks.ts';
import { finished } from '../streams/finished.ts';
import { Readable } from '../streams/readable.ts';
import type { ReadableState as State } from '../streams/state.ts';
import { constructorOf } from './constructor.ts';
import {
  addHeader,
  groupRawFields,
  headersIn,
  type IncomingHeaders,
  mergeRawFields,
  rawFieldsIn,
} from './fields.ts';
import { Flag } from './native.ts';
import { isWiretapped, type Wire } from './wire.ts';

const TEXT = Symbol('text');
const FIELDS_START = Symbol('fieldsStart');
const FIELD_LIMIT = Symbol('fieldLimit');
const STATE = Symbol('readableState');
const PROGRESS = Symbol('progress');
const HEADERS = Symbol('headers');
const RAW_HEADERS = Symbol('rawHeaders');
const RARE = Symbol('rarelyUsed');

// How far the stream got while it had no state, and so nobody to tell.
const OPEN = 0;
const ENDED = 1;
const CLOSED = 2;

interface RarelyUsed {
  rawTrailers?: string[];
  trailers?: IncomingHeaders;
  headersDistinct?: Record<string, string[]>;
  trailersDistinct?: Record<string, string[]>;
  controller?: AbortController;
}

class Message extends Readable {
  declare socket: Wire | null;
  declare client: Wire | null;
  declare httpVersionMajor: number | null;
  declare httpVersionMinor: number | null;
  declare httpVersion: string | null;
  declare complete: boolean;
  declare aborted: boolean;
  declare upgrade: boolean | null;
  declare url: string;
  declare method: string | null;
  declare statusCode: number | null;
  declare statusMessage: string | null;
  declare joinDuplicateHeaders: boolean | undefined;
  declare req?: unknown;
  declare _consuming: boolean;
  declare _dumped: boolean;
  declare [TEXT]: string;
  declare [FIELDS_START]: number;
  declare [FIELD_LIMIT]: number;
  declare [STATE]: State | undefined;
  declare [PROGRESS]: number;
  declare [HEADERS]: IncomingHeaders | undefined;
  declare [RAW_HEADERS]: string[] | undefined;
  declare [RARE]: RarelyUsed | undefined;

  get connection(): Wire | null {
    return this.socket;
  }
  set connection(socket) {
    this.socket = socket;
  }

  get rawHeaders(): string[] {
    this[RAW_HEADERS] ??= rawFieldsIn(this[TEXT] ?? '', this[FIELDS_START], this[FIELD_LIMIT]);
    return this[RAW_HEADERS];
  }
  set rawHeaders(fields) {
    this[RAW_HEADERS] = fields;
  }

  get headers(): IncomingHeaders {
    const joins = this.joinDuplicateHeaders === true;
    this[HEADERS] ??=
      this[RAW_HEADERS] === undefined
        ? headersIn(this[TEXT] ?? '', this[FIELDS_START], this[FIELD_LIMIT], joins)
        : mergeRawFields(this[RAW_HEADERS], joins);
    return this[HEADERS];
  }
  set headers(headers) {
    this[HEADERS] = headers;
  }

  declare rawTrailers: string[];
  declare trailers: IncomingHeaders;

  /** Aborts if the message is cut short, or the connection closes before the exchange is over. */
  get signal(): AbortSignal {
    const rare = rarelyUsed(this);
    if (rare.controller === undefined) {
      rare.controller = new (load<typeof import('../events/abort.ts')>(
        '../events/abort.ts',
      ).AbortController)();
      if (this.aborted) rare.controller.abort();
    }
    return rare.controller.signal;
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    if (callback) this.on('timeout', callback);
    this.socket?.setTimeout?.(milliseconds);
    return this;
  }

  override _read(): void {
    if (!this._consuming) {
      this._readableState.readingMore = false;
      this._consuming = true;
    }
    this.socket?.parser?.wantMore();
  }

  override _destroy(error: Error | null, done: (error?: Error | null) => void): void {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      abortSignalOf(this);
      this.emit('aborted');
    }
    // Few programs listen for a message's errors, and a peer that leaves must not end them.
    const report = (cause: Error | null) => done(this.listenerCount('error') > 0 ? cause : null);
    const { socket } = this;
    if (!this.aborted || !socket || socket.destroyed) {
      if (this.aborted || error) nextTick(report, error);
      else done();
      return;
    }
    socket.destroy(error);
    const stopWatching = finished(socket as never, (cause?: Error & { code?: string }) => {
      stopWatching();
      nextTick(report, cause?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? error : (cause ?? error));
    });
  }

  /** Discards the body, so that the next message can be read. */
  _dump(): void {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners('data');
    this.resume();
  }

  _addHeaderLine(name: string, value: string, headers: IncomingHeaders): void {
    addHeader(headers, name.toLowerCase(), value, this.joinDuplicateHeaders === true);
  }

  /** Mocks of a server fill messages with this. */
  _addHeaderLines(fields: string[]): void {
    if (this.complete) setTrailers(this, fields);
    else this[RAW_HEADERS] = fields;
    const merged = this.complete ? undefined : this[HEADERS];
    if (merged) Object.assign(merged, mergeRawFields(fields, this.joinDuplicateHeaders === true));
  }
}

export type IncomingMessage = Message;
export const IncomingMessage = constructorOf(Message, function IncomingMessage(socket?: Wire) {
  this.socket = socket as Wire;
  this.httpVersionMajor = null;
  this.httpVersionMinor = null;
  this.httpVersion = null;
  this.complete = false;
  this.joinDuplicateHeaders = false;
  this.aborted = false;
  this.upgrade = null;
  this.url = '';
  this.method = null;
  this.statusCode = null;
  this.statusMessage = null;
  this.client = socket as Wire;
  this._consuming = false;
  this._dumped = false;
  this[TEXT] = '';
  this[FIELDS_START] = 0;
  this[FIELD_LIMIT] = 0;
  this[STATE] = undefined;
  this[PROGRESS] = OPEN;
  this[HEADERS] = undefined;
  this[RAW_HEADERS] = undefined;
  this[RARE] = undefined;
});

function rarelyUsed(message: Message): RarelyUsed {
  message[RARE] ??= {};
  return message[RARE];
}

const RARE_PROPERTIES = {
  rawTrailers: () => [],
  trailers: (message: Message) =>
    mergeRawFields(message.rawTrailers, message.joinDuplicateHeaders === true),
  headersDistinct: (message: Message) => groupRawFields(message.rawHeaders),
  trailersDistinct: (message: Message) => groupRawFields(message.rawTrailers),
};

for (const [name, compute] of Object.entries(RARE_PROPERTIES)) {
  const cacheOf = (message: Message) => rarelyUsed(message) as Record<string, unknown>;
  Object.defineProperty(Message.prototype, name, {
    configurable: true,
    get() {
      cacheOf(this)[name] ??= compute(this);
      return cacheOf(this)[name];
    },
    set(value) {
      cacheOf(this)[name] = value;
    },
  });
}

Object.defineProperty(Message.prototype, '_readableState', {
  configurable: true,
  get(this: Message) {
    // A prototype, such as the one that express derives, must not get a state to pass on.
    return this[STATE] ?? (Object.hasOwn(this, STATE) ? startStream(this) : undefined);
  },
  set(this: Message, state: State) {
    this[STATE] = state;
  },
});

/** Brings a new stream to where it would be if it had been there from the start. */
function startStream(message: Message): State {
  Readable.call(message, { highWaterMark: message.socket?.readableHighWaterMark });
  const state = message[STATE]!;
  // Nothing is read ahead until the program asks, which is how `_consuming` can tell.
  state.readingMore = true;
  if (message[PROGRESS] === CLOSED) {
    state.ended = state.endEmitted = state.destroyed = state.closed = state.closeEmitted = true;
  } else {
    if (message[PROGRESS] === ENDED) message.push(null);
    if (message._dumped) message.resume();
  }
  return state;
}

function setTrailers(message: Message, rawTrailers: string[]): void {
  Object.assign(rarelyUsed(message), {
    rawTrailers,
    trailers: undefined,
    trailersDistinct: undefined,
  });
}

export function beginMessage(
  message: Message,
  text: string,
  fieldsStart: number,
  flags: number,
  fieldLimit: number,
): void {
  const isHttp11 = (flags & Flag.isHttp11) !== 0;
  message.httpVersionMajor = 1;
  message.httpVersionMinor = isHttp11 ? 1 : 0;
  message.httpVersion = isHttp11 ? '1.1' : '1.0';
  message.upgrade = (flags & Flag.upgrade) !== 0;
  message[TEXT] = text;
  message[FIELDS_START] = fieldsStart;
  message[FIELD_LIMIT] = fieldLimit;
}

export function endMessage(message: Message, trailers: string): void {
  message.complete = true;
  if (trailers !== '') setTrailers(message, rawFieldsIn(trailers, 0, message[FIELD_LIMIT]));
  if (message[PROGRESS] === CLOSED) return;
  if (message[STATE] === undefined) message[PROGRESS] = ENDED;
  else message.push(null);
}

function isUnobserved(message: Message): boolean {
  return message[STATE] === undefined && message._eventsCount === 0 && !isWiretapped(message);
}

/** Discards a body that nobody has asked for. Says whether that has needed no stream. */
export function dumpMessage(message: Message): boolean {
  const isUntouched = isUnobserved(message) && message.complete;
  if (isUntouched) {
    message._dumped = true;
  } else if (!message._consuming) {
    message._dump();
    // With nothing to discard, it ends before its response closes.
    if (message.complete) message.read(0);
  }
  return isUntouched;
}

/** Ends and closes a message without a body in silence, unless somebody would hear. */
export function spendMessage(message: Message): void {
  message._dumped = true;
  if (isUnobserved(message)) message[PROGRESS] = CLOSED;
  else if (message[STATE] === undefined) startStream(message);
}

export function abortSignalOf(message: Message): void {
  message[RARE]?.controller?.abort();
}
