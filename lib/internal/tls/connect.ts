// `tls.connect`: a client that verifies the server's chain and name before any data moves.
import { codedError, invalidArgValue } from '../errors.ts';
import { connectionReset } from '../http/checks.ts';
import type { Wire } from '../http/wire.ts';
import { normalizeArgs } from '../net/arguments.ts';
import type { ConnectOptions } from '../net/dial.ts';
import { isIP } from '../net/ip.ts';
import { process } from '../process/object.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateFunction, validateNumber } from '../validate.ts';
import { type Certificate, namesToObject } from './certificate.ts';
import { createSecureContext } from './context.ts';
import { defaults } from './defaults.ts';
import { checkServerIdentity } from './identity.ts';
import { facts } from './native.ts';
import { chainError, TLSSocket } from './socket.ts';
import { TLS, type TlsSocketOptions } from './state.ts';

export interface TlsConnectOptions extends TlsSocketOptions, ConnectOptions {
  socket?: Wire;
  servername?: string;
  minDHSize: number;
  checkServerIdentity(host: string, certificate: Certificate): Error | undefined;
}

/** Becomes `node:tls`. Programs replace these functions, to change every connection at once. */
export const replaceable = Object.assign(defaults, {
  checkServerIdentity,
  createSecureContext,
  connect,
});

let warnedOfNoVerification = false;

function verifiesByDefault(): boolean {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  if (!warnedOfNoVerification) {
    emitWarning(
      "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS requests insecure by disabling certificate verification.",
    );
  }
  warnedOfNoVerification = true;
  return false;
}

function identityError(socket: TLSSocket, options: TlsConnectOptions): Error | undefined {
  const given = options.servername || options.host || Reflect.get(options.socket ?? {}, '_host');
  const host = given || 'localhost';
  if (options.checkServerIdentity !== checkServerIdentity) {
    // A resumed session has no chain to show, and the program saw it when the session was made.
    if (socket.isSessionReused()) return undefined;
    return options.checkServerIdentity(host, socket.getPeerCertificate(true)!);
  }
  const error = checkServerIdentity(host, namesToObject(facts.peerNames(socket[TLS].session)!));
  return error && Object.assign(error, { cert: socket.getPeerCertificate(true) });
}

function judgeServer(socket: TLSSocket, options: TlsConnectOptions): void {
  const { type, size } = socket.getEphemeralKeyInfo()!;
  if (type === 'DH' && size! < options.minDHSize) {
    const message = `DH parameter size ${size} is less than ${options.minDHSize}`;
    socket.destroy(codedError(Error, 'ERR_TLS_DH_PARAM_SIZE', message));
    return;
  }
  const error: (Error & { code?: string }) | undefined =
    chainError(socket) ?? identityError(socket, options);
  socket.authorized = !error;
  if (!error) return;
  socket.authorizationError = error.code || error.message;
  if (options.rejectUnauthorized !== false) socket.destroy(error);
}

export function connect(...args: unknown[]): TLSSocket {
  const [address, callback] = normalizeArgs<object>(args);
  const options: TlsConnectOptions = {
    rejectUnauthorized: verifiesByDefault(),
    checkServerIdentity: replaceable.checkServerIdentity,
    minDHSize: 1024,
    ...address,
    ...args.slice(1, 3).find((each) => typeof each === 'object' && each !== null),
  };
  const { servername, path, host, port, localAddress } = options;
  validateFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  validateNumber(options.minDHSize, 'options.minDHSize', 1);
  if (servername && isIP(servername)) {
    const reason = 'Setting the TLS ServerName to an IP address is not permitted.';
    throw invalidArgValue('options.servername', servername, reason);
  }
  const secureContext = options.secureContext ?? replaceable.createSecureContext(options);
  const socket = new TLSSocket(options.socket, { ...options, secureContext, isServer: false });
  socket[TLS].referee = {
    judge: () => judgeServer(socket, options),
    announce: () => socket.emit('secureConnect'),
    hangUpError() {
      const message =
        'Client network socket disconnected before secure TLS connection was established';
      return Object.assign(connectionReset(message), { path, host, port, localAddress });
    },
  };
  if (servername) socket.setServername(servername);
  if (callback) socket.once('secureConnect', callback);
  if (options.timeout && !options.socket) socket.setTimeout(options.timeout);
  return options.socket ? socket : socket.connect(options);
}
