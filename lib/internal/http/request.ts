// `ClientRequest`, up to the moment when it has a socket. exchange.ts has the rest.
import { type AsyncContext, getAsyncContext } from '../async-context.ts';
import { callable } from '../callable.ts';
import { codedError } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { toDuration } from '../net/idle-timer.ts';
import { addAbortSignal } from '../streams/abort.ts';
import { finished } from '../streams/finished.ts';
import { type Agent, defaults, firstCallOnly, ROUTE } from './agent.ts';
import { channels } from './channels.ts';
import {
  connectionReset,
  copyParserSettings,
  headersSent,
  invalidToken,
  isLenient,
  isToken,
  type ParserSettings,
} from './checks.ts';
import { beginExchange, emitError, listenForTimeout } from './exchange.ts';
import { writeHead } from './head.ts';
import type { IncomingMessage } from './incoming.ts';
import { OutgoingMessage } from './outgoing.ts';
import { type GivenHeaders, LENIENT, UNIQUE_HEADERS, uniqueHeaderSet } from './outgoing-headers.ts';
import { ERRORED, ON_HANDED_OVER } from './outgoing-state.ts';
import type { MessageReader } from './reader.ts';
import {
  agentOf,
  authorityOf,
  basicCredentials,
  checkedPath,
  hostOf,
  methodOf,
  type RequestOptions,
  readArguments,
} from './request-options.ts';
import { announceClose, withSocket } from './sending.ts';
import type { Wire } from './wire.ts';

const PATH = Symbol('path');
const CONTEXT = Symbol('asyncContext');
/** These seldom have a body, so one is not announced unless its length is given. */
const USUALLY_EMPTY = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);

class Request extends OutgoingMessage implements ParserSettings {
  declare agent: Agent | undefined;
  declare method: string;
  declare host: string;
  declare protocol: string;
  declare socketPath: string | undefined;
  declare timeout: number | undefined;
  declare timeoutCb: Callback | null;
  declare res: IncomingMessage | null;
  declare parser: MessageReader | null;
  declare aborted: boolean;
  declare reusedSocket: boolean;
  declare upgradeOrConnect: boolean;
  declare maxHeadersCount: number | null;
  declare maxHeaderSize: number | undefined;
  declare joinDuplicateHeaders: boolean | undefined;
  declare _ended: boolean;
  declare [PATH]: string;
  declare [CONTEXT]: AsyncContext;

  get path(): string {
    return this[PATH];
  }
  set path(path: unknown) {
    this[PATH] = checkedPath(path);
  }

  abort(): void {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }

  override destroy(error?: unknown): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.res?._dump();
    if (this.socket) this.socket.destroy(error);
    else if (error) this[ERRORED] = error;
    return this;
  }

  /** An agent calls this with the request's socket, or with why there is none. */
  onSocket(socket?: Wire | null, error?: Error): void {
    if (socket && !error) guardSocket(this, socket);
    nextTick(() => {
      if (socket) socket.removeListener('error', noteEarlyError);
      if (socket && !this.destroyed) beginExchange(this, socket, this[CONTEXT]);
      else abandon(this, socket, error ?? (this[ERRORED] as Error | null));
    });
  }

  override setTimeout(milliseconds: number, callback?: Callback): this {
    if (this._ended) return this;
    listenForTimeout(this);
    const duration = toDuration(milliseconds, 'msecs');
    if (callback) this.once('timeout', callback);
    withSocket(this, (socket) => {
      if (socket.connecting) socket.once('connect', () => socket.setTimeout!(duration));
      else socket.setTimeout?.(duration);
    });
    return this;
  }

  clearTimeout(callback?: Callback): void {
    this.setTimeout(0, callback);
  }

  setNoDelay(enable?: boolean): void {
    withSocket(this, (socket) => socket.setNoDelay?.(enable));
  }

  setSocketKeepAlive(enable?: boolean, delay?: number): void {
    withSocket(this, (socket) => socket.setKeepAlive?.(enable, delay));
  }

  override _implicitHeader(): void {
    if (this._header) throw headersSent('render');
    writeRequestHead(this);
  }

  override [ON_HANDED_OVER](): void {
    super[ON_HANDED_OVER]();
    if (channels.clientRequestStart.hasSubscribers) {
      channels.clientRequestStart.publish({ request: this });
    }
  }
}

function writeRequestHead(request: Request, headers?: GivenHeaders): void {
  // The method is a plain property, so it may have changed since it was checked.
  if (!isToken(request.method)) throw invalidToken('Method', request.method);
  writeHead(request, `${request.method} ${request.path} HTTP/1.1\r\n`, headers);
}

const waitingFor = new WeakMap<Wire, Request>();

/** A socket can fail in the tick before its request listens to it. */
function guardSocket(request: Request, socket: Wire): void {
  waitingFor.set(socket, request);
  socket.on('error', noteEarlyError);
}

function noteEarlyError(this: Wire, error: Error): void {
  waitingFor.get(this)?.destroy(error);
}

/** The request ended before it could begin. Its socket is unused, so an agent may have it back. */
function abandon(request: Request, socket: Wire | null | undefined, error: Error | null): void {
  request.destroyed = true;
  const conclude = (cause?: Error | null) => {
    if (cause || !request.aborted) emitError(request, cause ?? connectionReset('socket hang up'));
    announceClose(request);
  };
  if (socket && (error || !request.agent || socket.destroyed)) {
    socket.destroy(error ?? undefined);
    finished(socket as never, (cause?: Error & { code?: string }) => {
      conclude(cause?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? error : (cause ?? error));
    });
    return;
  }
  socket?.emit('free');
  conclude(error);
}

function settleAddress(request: Request, options: RequestOptions): number | undefined {
  const defaultAgent = options._defaultAgent ?? defaults.agent;
  const agent = agentOf(options, defaultAgent);
  const protocol = options.protocol || defaultAgent.protocol;
  const expected = agent?.protocol || defaultAgent.protocol;
  request.agent = agent;
  request.path = options.path || '/';
  if (protocol !== expected) {
    const message = `Protocol "${protocol}" not supported. Expected "${expected}"`;
    throw codedError(TypeError, 'ERR_INVALID_PROTOCOL', message);
  }
  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port ||= defaultPort || 80;
  request.host = options.host = hostOf(options);
  request.protocol = protocol;
  request.socketPath = options.socketPath;
  return defaultPort;
}

function settleHeaders(request: Request, options: RequestOptions, defaultPort?: number): void {
  const { headers, auth, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  request[UNIQUE_HEADERS] = uniqueHeaderSet(options.uniqueHeaders);
  if (!setDefaultHeaders) {
    request._removedConnection = request._removedContLen = request._removedTE = true;
  }
  if (!Array.isArray(headers)) {
    for (const name of Object.keys(headers ?? {})) request.setHeader(name, headers![name]);
    if (setHost && !request.getHeader('host')) {
      request.setHeader('Host', authorityOf(request.host, options.port, defaultPort));
    }
    if (auth && !request.getHeader('authorization')) {
      request.setHeader('Authorization', basicCredentials(auth));
    }
  }
  request.agent?.[ROUTE]?.(request, options);
  if (Array.isArray(headers)) writeRequestHead(request, headers);
  else if (request.getHeader('expect')) writeRequestHead(request);
}

function connectAlone(request: Request, options: RequestOptions): void {
  const accept = firstCallOnly((error?: Error | null, socket?: Wire) => {
    if (error) nextTick(emitError, request, error);
    else request.onSocket(socket);
  });
  try {
    const socket = options.createConnection!({ ...options, path: options.socketPath }, accept);
    if (socket) accept(null, socket as Wire);
  } catch (error) {
    accept(error as Error);
  }
}

function initialize(this: Request, ...args: unknown[]): void {
  const [options, callback] = readArguments(args);
  OutgoingMessage.call(this, { highWaterMark: options.highWaterMark });
  const defaultPort = settleAddress(this, options);
  this.timeout = options.timeout === undefined ? undefined : toDuration(options.timeout, 'timeout');
  this.method = methodOf(options);
  copyParserSettings(options, this);
  this.useChunkedEncodingByDefault = !USUALLY_EMPTY.has(this.method);
  this.res = this.parser = this.timeoutCb = this.maxHeadersCount = null;
  this.aborted = this.reusedSocket = this.upgradeOrConnect = this._ended = false;
  this[LENIENT] = isLenient(this);
  this[CONTEXT] = getAsyncContext();
  if (callback) this.once('response', callback);
  if (options.signal) {
    addAbortSignal(options.signal as never, this as never);
    options.signal = undefined;
  }
  // With a limit on sockets, a waiting request can take this one's even if none are kept idle.
  const { agent } = this;
  this.shouldKeepAlive =
    agent !== undefined && (agent.keepAlive || Number.isFinite(agent.maxSockets));
  this._last = !this.shouldKeepAlive;
  settleHeaders(this, options, defaultPort);
  if (agent) agent.addRequest(this, options);
  else connectAlone(this, options);
  if (channels.clientRequestCreated.hasSubscribers) {
    channels.clientRequestCreated.publish({ request: this });
  }
}

export type ClientRequest = Request;
export const ClientRequest = callable('ClientRequest', Request, initialize);
