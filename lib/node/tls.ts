import { convertALPNProtocols } from '../internal/tls/alpn.ts';
import { replaceable } from '../internal/tls/connect.ts';
import { getCiphers, SecureContext } from '../internal/tls/context.ts';
import { getCACertificates, setDefaultCACertificates, systemRoots } from '../internal/tls/roots.ts';
import { Server, type TlsServerOptions } from '../internal/tls/server.ts';
import { TLSSocket } from '../internal/tls/socket.ts';

const tls = Object.assign(replaceable, {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  getCiphers,
  getCACertificates,
  setDefaultCACertificates,
  convertALPNProtocols,
  SecureContext,
  TLSSocket,
  Server,
  createServer: (options?: TlsServerOptions | Callback, listener?: Callback) =>
    new Server(options, listener),
});

export default Object.defineProperty(tls, 'rootCertificates', {
  get: systemRoots,
  enumerable: true,
});
