// `tls.Server`: puts TLS on each connection, and announces those whose handshake succeeds.
import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { callable } from '../callable.ts';
import { codedError, unsupported } from '../errors.ts';
import { captureRejectionSymbol } from '../events/emitter.ts';
import { connectionReset } from '../http/checks.ts';
import type { Wire } from '../http/wire.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { serverArguments } from '../net/arguments.ts';
import { Server as NetServer, type ServerOptions } from '../net/server.ts';
import { validateFunction, validateNumber, validateObject } from '../validate.ts';
import { encodeProtocols } from './alpn.ts';
import {
  type ContextOptions,
  createSecureContext,
  SecureContext,
  validateTicketKeys,
} from './context.ts';
import { contexts, orThrow } from './native.ts';
import { chainError, TLSSocket } from './socket.ts';
import { TLS, type TlsSocketOptions } from './state.ts';

export interface TlsServerOptions
  extends ServerOptions,
    Omit<TlsSocketOptions, keyof ServerOptions> {
  handshakeTimeout?: number;
}

const SETTINGS = Symbol('tlsServer');

interface Settings {
  context: SecureContext;
  ticketKeys: Buffer | undefined;
  /** Later ones win. */
  named: { pattern: RegExp; context: SecureContext }[];
  handshakeTimeout: number;
  SNICallback: Callback | undefined;
}

class SecureServer extends NetServer {
  declare [SETTINGS]: Settings;
  declare requestCert: boolean;
  declare rejectUnauthorized: boolean;
  declare ALPNProtocols: Buffer | undefined;
  declare ALPNCallback: Callback | undefined;

  setSecureContext(options: ContextOptions): void {
    validateObject(options, 'options');
    const { honorCipherOrder = true, sessionIdContext, ticketKeys } = options as ContextOptions;
    const settings = this[SETTINGS];
    settings.context = createSecureContext({
      ...options,
      honorCipherOrder,
      // OpenSSL resumes no session that has a client's certificate unless this is set.
      sessionIdContext: sessionIdContext || 'bucle',
    });
    settings.ticketKeys = ticketKeys
      ? Buffer.from(bufferOver(ticketKeys as Uint8Array))
      : undefined;
  }

  addContext(servername: string, given: ContextOptions | SecureContext): void {
    if (!servername) {
      const message = '"servername" is required parameter for Server.addContext';
      throw codedError(Error, 'ERR_TLS_REQUIRED_SERVER_NAME', message);
    }
    const pattern = new RegExp(`^${servername.split('*').map(RegExp.escape).join('[^.]*')}$`, 'i');
    const context = given instanceof SecureContext ? given : createSecureContext(given);
    this[SETTINGS].named.push({ pattern, context });
  }

  getTicketKeys(): Buffer {
    const settings = this[SETTINGS];
    if (settings.ticketKeys === undefined) {
      // OpenSSL's own keys have no form of 48 bytes, so these take their place.
      const crypto = load<typeof import('../../node/crypto.ts')>('../../node/crypto.ts').default;
      this.setTicketKeys(crypto.randomBytes(48));
    }
    return Buffer.from(settings.ticketKeys!);
  }

  setTicketKeys(keys: unknown): void {
    validateTicketKeys(keys, 'keys');
    orThrow(contexts.setTicketSecret(this[SETTINGS].context.context.handle, keys));
    this[SETTINGS].ticketKeys = Buffer.from(bufferOver(keys));
  }

  override [captureRejectionSymbol](error: unknown, event: string | symbol, socket: unknown): void {
    super[captureRejectionSymbol](
      error,
      event === 'secureConnection' ? 'connection' : event,
      socket,
    );
  }
}

function contextChooser({ SNICallback, named }: Settings): Callback | undefined {
  if (SNICallback || named.length === 0) return SNICallback;
  return (name: string, done: Callback) =>
    done(null, named.findLast(({ pattern }) => pattern.test(name))?.context);
}

function secureConnection(this: SecureServer, plain: Wire): void {
  const settings = this[SETTINGS];
  const { requestCert, rejectUnauthorized, ALPNProtocols, ALPNCallback, highWaterMark } = this;
  const socket = new TLSSocket(plain, {
    isServer: true,
    server: this,
    secureContext: settings.context,
    SNICallback: contextChooser(settings),
    ...{ requestCert, rejectUnauthorized, ALPNProtocols, ALPNCallback, highWaterMark },
  });
  if (this.pauseOnConnect) socket.pause();

  const hangUpError = () => connectionReset('socket hang up');
  let hasFailed = false;
  const fail = (error: Error) => {
    clearTimeout(timer);
    if (!hasFailed) this.emit('tlsClientError', error, socket);
    hasFailed = true;
  };
  const onClose = () => fail(hangUpError());
  const timer = setTimeout(() => {
    fail(codedError(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
    socket.destroy();
  }, settings.handshakeTimeout).unref();
  socket.on('error', fail).on('close', onClose);
  socket[TLS].referee = {
    hangUpError,
    judge() {
      const error = requestCert ? chainError(socket) : undefined;
      socket.authorized = requestCert && !error;
      socket.authorizationError = error?.code ?? null;
      if (error && rejectUnauthorized) socket.destroy();
    },
    announce: () => {
      clearTimeout(timer);
      socket.off('close', onClose).off('error', fail);
      this.emit('secureConnection', socket);
    },
  };
}

function initialize(
  this: SecureServer,
  first?: TlsServerOptions | Callback | null,
  second?: Callback,
) {
  const [options, listener] = serverArguments(first, second);
  const { SNICallback, ALPNCallback, ALPNProtocols } = options;
  const handshakeTimeout = options.handshakeTimeout || 120_000;
  validateNumber(handshakeTimeout, 'options.handshakeTimeout');
  if (options.pskCallback) throw unsupported('TLS with pre-shared keys');
  if (SNICallback) validateFunction(SNICallback, 'options.SNICallback');
  if (ALPNCallback && ALPNProtocols) {
    const message = 'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive';
    throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS', message);
  }
  NetServer.call(this, options, secureConnection);
  this.requestCert = options.requestCert === true;
  this.rejectUnauthorized = options.rejectUnauthorized !== false;
  this.ALPNProtocols = encodeProtocols(ALPNProtocols);
  this.ALPNCallback = ALPNCallback;
  this[SETTINGS] = { named: [], handshakeTimeout, SNICallback } as unknown as Settings;
  this.setSecureContext(options);
  if (listener) this.on('secureConnection', listener);
}

export type Server = SecureServer;
export const Server = callable('Server', SecureServer, initialize);
