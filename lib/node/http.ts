import { callable } from '../internal/callable.ts';
import type { Agent } from '../internal/http/agent.ts';
import {
  defaultMaxHeaderSize,
  validateHeaderName,
  validateHeaderValue,
} from '../internal/http/checks.ts';
import { IncomingMessage } from '../internal/http/incoming.ts';
import { methodsByCode } from '../internal/http/native.ts';
import { OutgoingMessage } from '../internal/http/outgoing.ts';
import type { ProxyEnv } from '../internal/http/proxy-env.ts';
import type { ClientRequest } from '../internal/http/request.ts';
import { ServerResponse } from '../internal/http/response.ts';
import {
  acceptConnection,
  addHttpMethods,
  type HttpServerOptions,
  initHttpServer,
} from '../internal/http/server.ts';
import { STATUS_CODES } from '../internal/http/status-codes.ts';
import { defineLazy } from '../internal/lazy.ts';
import { serverArguments } from '../internal/net/arguments.ts';
import { Server as NetServer } from '../internal/net/server.ts';
import { validateInteger, validateObject } from '../internal/validate.ts';

// A server does not pay for loading the client.
const agents = () => load<typeof import('../internal/http/agent.ts')>('../internal/http/agent.ts');
const requests = () =>
  load<typeof import('../internal/http/request.ts')>('../internal/http/request.ts');
const web = () => load<typeof import('../internal/fetch/undici.ts')>('../internal/fetch/undici.ts');

const Server = callable(
  'Server',
  class extends NetServer {},
  function (first?: HttpServerOptions | Callback | null, second?: Callback) {
    const [options, listener] = serverArguments(first, second);
    validateObject(options, 'options');
    NetServer.call(this, { ...options, allowHalfOpen: true, noDelay: options.noDelay ?? true });
    initHttpServer(this, options, 'connection', listener);
  },
);
addHttpMethods(Server.prototype);

function request(...args: unknown[]): ClientRequest {
  return new (requests().ClientRequest)(...args);
}

const http = {
  _connectionListener: acceptConnection,
  METHODS: methodsByCode.toSorted(),
  STATUS_CODES,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  createServer: (options?: HttpServerOptions | Callback, listener?: Callback) =>
    new Server(options, listener),
  validateHeaderName,
  validateHeaderValue,
  request,
  get: (...args: unknown[]) => request(...args).end(),
  /** A parser belongs to its connection, so there is no pool to limit. */
  setMaxIdleHTTPParsers: (max: unknown) => validateInteger(max, 'max', 1),
  setGlobalProxyFromEnv: (env?: ProxyEnv) =>
    load<typeof import('../internal/http/global-proxy.ts')>(
      '../internal/http/global-proxy.ts',
    ).setGlobalProxyFromEnv(env),
  get maxHeaderSize(): number {
    return defaultMaxHeaderSize;
  },
  get globalAgent(): Agent {
    return agents().defaults.agent;
  },
  set globalAgent(agent) {
    agents().defaults.agent = agent;
  },
};

defineLazy(http, {
  Agent: () => agents().Agent,
  ClientRequest: () => requests().ClientRequest,
  WebSocket: () => web().undici.WebSocket,
  CloseEvent: () => web().undici.CloseEvent,
  MessageEvent: () =>
    load<typeof import('../internal/threads/message-event.ts')>(
      '../internal/threads/message-event.ts',
    ).MessageEvent,
});

export default http;
