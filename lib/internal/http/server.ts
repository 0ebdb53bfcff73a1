// What `http.Server` and `https.Server` add to the servers beneath them.
import { codedError, outOfRange } from '../errors.ts';
import { captureRejectionSymbol, type EventEmitter } from '../events/emitter.ts';
import { clearInterval, setInterval } from '../loop/timers.ts';
import { validateBoolean, validateFunction, validateInteger } from '../validate.ts';
import { debug } from './channels.ts';
import { copyParserSettings, type ParserSettings } from './checks.ts';
import { Connection } from './connection.ts';
import { IncomingMessage } from './incoming.ts';
import { native } from './native.ts';
import { uniqueHeaderSet } from './outgoing-headers.ts';
import { ServerResponse } from './response.ts';
import { INTERNALS, type ServerInternals } from './server-internals.ts';
import { STATUS_CODES } from './status-codes.ts';
import type { Wire } from './wire.ts';

interface Settings extends ParserSettings {
  requestTimeout: number;
  headersTimeout: number;
  keepAliveTimeout: number;
  keepAliveTimeoutBuffer: number;
  connectionsCheckingInterval: number;
  requireHostHeader: boolean;
  rejectNonStandardBodyWrites: boolean;
  shouldUpgradeCallback(request: IncomingMessage): unknown;
}

export type HttpServerOptions = Partial<Settings> & {
  IncomingMessage?: typeof IncomingMessage;
  ServerResponse?: typeof ServerResponse;
  uniqueHeaders?: string[];
  optimizeEmptyRequests?: boolean;
  noDelay?: boolean;
};

export interface ServerMembers extends EventEmitter, Settings {
  [INTERNALS]: ServerInternals;
  timeout: number;
  httpAllowHalfOpen: boolean;
  maxHeadersCount: number | null;
  maxRequestsPerSocket: number;
  close(callback?: Callback): this;
  closeIdleConnections(): void;
}

function hasUpgradeListener(this: EventEmitter): boolean {
  return this.listenerCount('upgrade') > 0;
}

// Each is assigned by name. Copied in a loop, they would turn the server into a dictionary, which
// every request would then have to search.
function applySettings(server: Settings, options: HttpServerOptions): void {
  const duration = (name: keyof Settings, usual: number) => {
    const { [name]: value = usual } = options;
    validateInteger(value, name, 0);
    return value;
  };
  const { shouldUpgradeCallback = hasUpgradeListener } = options;
  validateFunction(shouldUpgradeCallback, 'options.shouldUpgradeCallback');
  copyParserSettings(options, server);
  server.requestTimeout = duration('requestTimeout', 300_000);
  server.headersTimeout = duration('headersTimeout', Math.min(60_000, server.requestTimeout));
  server.keepAliveTimeout = duration('keepAliveTimeout', 5000);
  server.keepAliveTimeoutBuffer = duration('keepAliveTimeoutBuffer', 1000);
  server.connectionsCheckingInterval = duration('connectionsCheckingInterval', 30_000);
  server.requireHostHeader = switchOf(options, 'requireHostHeader', true);
  server.rejectNonStandardBodyWrites = switchOf(options, 'rejectNonStandardBodyWrites', false);
  server.shouldUpgradeCallback = shouldUpgradeCallback;
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw outOfRange('headersTimeout', '<= requestTimeout', server.headersTimeout);
  }
}

function switchOf(options: HttpServerOptions, name: keyof HttpServerOptions, usual: boolean) {
  const { [name]: value = usual } = options;
  validateBoolean(value, `options.${name}`);
  return value;
}

/** Call after the constructor of the server beneath, which announces sockets with `socketEvent`. */
export function initHttpServer(
  emitter: EventEmitter,
  options: HttpServerOptions,
  socketEvent: string,
  listener?: Callback,
): void {
  const server = emitter as ServerMembers;
  applySettings(server, options);
  server.timeout = 0;
  server.httpAllowHalfOpen = false;
  server.maxHeadersCount = null;
  server.maxRequestsPerSocket = 0;
  server[INTERNALS] = {
    Request: options.IncomingMessage ?? IncomingMessage,
    Response: options.ServerResponse ?? ServerResponse,
    uniqueHeaders: uniqueHeaderSet(options.uniqueHeaders),
    optimizeEmptyRequests: switchOf(options, 'optimizeEmptyRequests', false),
    connections: new Set(),
    patrol: undefined,
  };
  if (listener) server.on('request', listener);
  server.on(socketEvent, acceptConnection);
  server.on('listening', startPatrol);
}

export function acceptConnection(this: ServerMembers, socket: Wire): void {
  debug('the server has a new connection');
  new Connection(this, socket);
}

function startPatrol(this: ServerMembers): void {
  const internals = this[INTERNALS];
  clearInterval(internals.patrol);
  const interval = this.connectionsCheckingInterval;
  internals.patrol = setInterval(expireSlowRequests, interval, this).unref();
}

function expireSlowRequests(server: ServerMembers): void {
  const now = native.millisecond();
  const wholeLimit = server.requestTimeout || Number.POSITIVE_INFINITY;
  const headLimit = Math.min(server.headersTimeout || wholeLimit, wholeLimit);
  for (const connection of server[INTERNALS].connections) {
    if (!(now - connection.requestBegan > (connection.hasHead ? wholeLimit : headLimit))) continue;
    connection.requestBegan = Number.POSITIVE_INFINITY;
    connection.onParseError(codedError(Error, 'ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout'));
  }
}

function answerRejection(response: ServerResponse): void {
  if (response.headersSent || response.writableEnded) {
    response.destroy();
    return;
  }
  // The headers were meant for an answer that never came.
  for (const name of response.getHeaderNames()) response.removeHeader(name);
  response.statusCode = 500;
  response.end(STATUS_CODES[500]);
}

/** Gives a server's prototype the methods of HTTP. */
export function addHttpMethods(prototype: object): void {
  const beneath = Object.getPrototypeOf(prototype);
  const methods: ThisType<ServerMembers> = {
    close(callback?: Callback) {
      this.closeIdleConnections();
      clearInterval(this[INTERNALS].patrol);
      beneath.close.call(this, callback);
      return this;
    },

    closeAllConnections() {
      for (const { socket } of this[INTERNALS].connections) socket.destroy();
    },

    closeIdleConnections() {
      for (const { socket, isIdle } of this[INTERNALS].connections) if (isIdle) socket.destroy();
    },

    setTimeout(milliseconds: number, callback?: Callback) {
      this.timeout = milliseconds;
      return callback ? this.on('timeout', callback) : this;
    },

    async [Symbol.asyncDispose]() {
      await new Promise<void>((resolve, reject) => {
        this.close((error) => (error ? reject(error) : resolve()));
      });
    },

    [captureRejectionSymbol](error: unknown, name: string, ...args: unknown[]) {
      if (name === 'request') answerRejection(args[1] as ServerResponse);
      else beneath[captureRejectionSymbol].call(this, error, name, ...args);
    },
  };
  Object.assign(prototype, methods);
}
