import { callable } from '../internal/callable.ts';
import { ClientRequest } from '../internal/http/request.ts';
import { readArguments } from '../internal/http/request-options.ts';
import { SecureAgent, secureDefaults } from '../internal/http/secure-agent.ts';
import { addHttpMethods, type HttpServerOptions, initHttpServer } from '../internal/http/server.ts';
import { serverArguments } from '../internal/net/arguments.ts';
import { Server as TlsServer, type TlsServerOptions } from '../internal/tls/server.ts';
import type { TLSSocket } from '../internal/tls/socket.ts';
import { validateObject } from '../internal/validate.ts';

type Options = HttpServerOptions & TlsServerOptions;

const Server = callable(
  'Server',
  class extends TlsServer {},
  function (first?: Options | Callback | null, second?: Callback) {
    const [options, listener] = serverArguments(first, second);
    validateObject(options, 'options');
    const ALPNProtocols = options.ALPNCallback ? undefined : ['http/1.1'];
    TlsServer.call(this, { noDelay: true, ALPNProtocols, ...options });
    initHttpServer(this, options, 'secureConnection', listener);
    this.on('tlsClientError', (error: Error, socket: TLSSocket) => {
      if (!this.emit('clientError', error, socket)) socket.destroy(error);
    });
  },
);
addHttpMethods(Server.prototype);

function request(...args: unknown[]): ClientRequest {
  const [options, callback] = readArguments(args);
  options._defaultAgent = secureDefaults.agent;
  return new ClientRequest(options, callback);
}

export default {
  Agent: SecureAgent,
  get globalAgent(): SecureAgent {
    return secureDefaults.agent;
  },
  set globalAgent(agent) {
    secureDefaults.agent = agent;
  },
  Server,
  createServer: (options?: Options | Callback, listener?: Callback) =>
    new Server(options, listener),
  request,
  get: (...args: unknown[]) => request(...args).end(),
};
