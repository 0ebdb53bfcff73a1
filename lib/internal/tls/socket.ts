// `TLSSocket`: a `net.Socket` whose native stream has a TLS layer on it.
import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { callable } from '../callable.ts';
import { codedError, invalidArgType, unsupported } from '../errors.ts';
import type { Wire } from '../http/wire.ts';
import { nextTick } from '../loop/ticks.ts';
import { type Data, StreamHandle } from '../net/handle.ts';
import { Socket, socketClosed, useHandle } from '../net/socket.ts';
import { errnoError } from '../system-error.ts';
import { validateFunction, validateInt32, validateString, validateUint32 } from '../validate.ts';
import { encodeProtocols } from './alpn.ts';
import { type Certificate, chainToObject, factsToObject } from './certificate.ts';
import { type ContextOptions, createSecureContext, nativeContextOf } from './context.ts';
import {
  type CertificateFacts,
  facts,
  Notice,
  type SessionHandle,
  sessions,
  toError,
} from './native.ts';
import { TLS, type TlsSocketOptions, type TlsState } from './state.ts';

const asBuffer = (bytes: Uint8Array | undefined) => bytes && bufferOver(bytes);

const asX509 = (chain: CertificateFacts[] | null) =>
  load<typeof import('../crypto/certificate.ts')>('../crypto/certificate.ts').certificateOfChain(
    chain ?? [],
  );

class SecureSocket extends Socket {
  declare [TLS]: TlsState;
  declare encrypted: true;
  declare authorized: boolean;
  declare authorizationError: unknown;
  declare secureConnecting: boolean;
  declare servername: string | false | null;
  declare alpnProtocol: string | false | null;
  declare _secureEstablished: boolean;

  getPeerCertificate(detailed?: boolean): Certificate | null {
    return ask(this, (session) => {
      const chain = facts.peerChain(session, detailed === true);
      return detailed || chain.length === 0 ? chainToObject(chain) : factsToObject(chain[0]);
    });
  }

  getCertificate(): Certificate | null {
    return ask(this, (session) => facts.ownChain(session).map(factsToObject)[0] ?? {});
  }

  getPeerX509Certificate(): object | undefined {
    return asX509(ask(this, (session) => facts.peerChain(session, true)));
  }

  getX509Certificate(): object | undefined {
    return asX509(ask(this, facts.ownChain));
  }

  getCipher(): unknown {
    return ask(this, facts.cipher);
  }

  getProtocol(): string | null {
    return ask(this, (session) => facts.negotiated(session).version);
  }

  isSessionReused(): boolean | null {
    return ask(this, (session) => facts.negotiated(session).isResumed);
  }

  getEphemeralKeyInfo(): { type?: string; size?: number } | null {
    return this[TLS].options.isServer ? null : ask(this, facts.ephemeralKey);
  }

  getSharedSigalgs(): string[] | null {
    return ask(this, facts.sharedSignatures);
  }

  getFinished(): unknown {
    return ask(this, (session) => asBuffer(facts.finishedMessage(session, false)));
  }

  getPeerFinished(): unknown {
    return ask(this, (session) => asBuffer(facts.finishedMessage(session, true)));
  }

  getSession(): unknown {
    return ask(this, (session) => asBuffer(facts.savedSession(session)));
  }

  getTLSTicket(): unknown {
    return ask(this, (session) => asBuffer(facts.ticket(session)));
  }

  exportKeyingMaterial(length: number, label: string, context?: Uint8Array): Buffer {
    validateUint32(length, 'length', 1);
    validateString(label, 'label');
    if (context !== undefined && !ArrayBuffer.isView(context)) {
      throw invalidArgType('context', ['Buffer', 'TypedArray', 'DataView'], context);
    }
    if (!this._secureEstablished) {
      const message = 'TLS socket connection must be securely established';
      throw codedError(Error, 'ERR_TLS_INVALID_STATE', message);
    }
    const material = Buffer.alloc(length);
    if (facts.exportKeys(this[TLS].session, material, label, context)) return material;
    throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Failed to export keying material');
  }

  setMaxSendFragment(size: number): boolean {
    validateInt32(size, 'size');
    return facts.setMaxFragment(this[TLS].session, size);
  }

  setServername(name: string): void {
    validateString(name, 'name');
    if (this[TLS].options.isServer) {
      const message = 'Cannot issue SNI from a TLS server-side socket';
      throw codedError(Error, 'ERR_TLS_SNI_FROM_SERVER', message);
    }
    sessions.setServerName(this[TLS].session, name);
  }

  setSession(saved: Uint8Array | string): void {
    const bytes = typeof saved === 'string' ? Buffer.from(saved, 'latin1') : saved;
    if (!ArrayBuffer.isView(bytes)) throw invalidArgType('session', 'Buffer', saved);
    sessions.resume(this[TLS].session, bytes);
  }

  setKeyCert(given: unknown): void {
    const context = nativeContextOf(given) ?? createSecureContext(given as ContextOptions).context;
    if (this[TLS].options.requestCert) context.prepareToVerify();
    sessions.switchContext(this[TLS].session, context.handle);
  }

  /** Renegotiation is always disabled. */
  disableRenegotiation(): void {}

  renegotiate(_options: unknown, callback?: Callback): boolean {
    if (callback === undefined) throw unsupported('TLS renegotiation');
    validateFunction(callback, 'callback');
    nextTick(callback, unsupported('TLS renegotiation'));
    return false;
  }

  enableTrace(): never {
    throw unsupported('TLSSocket.enableTrace');
  }

  /** Packages that build a `TLSSocket` themselves call this. The handshake needs no prompting. */
  _start(): void {}

  /** How packages that build a `TLSSocket` themselves ask whether its peer is trusted. */
  get ssl(): object | null {
    return this.destroyed ? null : { verifyError: () => chainError(this) ?? null };
  }

  // A write ends a tick later at the earliest, so that those behind it can share a record.
  override _write(chunk: Data, encoding: string, done: Callback): void {
    super._write(chunk, encoding, (error) => (error ? done(error) : nextTick(done)));
  }

  override _destroy(error: Error | null, done: (error?: Error | null) => void): void {
    this[TLS]?.beneath?.destroy();
    super._destroy(error, done);
  }
}

/** A socket that has closed has no answers. */
function ask<Answer>(socket: SecureSocket, question: (session: SessionHandle) => Answer) {
  return socket.destroyed ? null : question(socket[TLS].session);
}

function establish(socket: SecureSocket): void {
  const state = socket[TLS];
  const { protocol, serverName } = facts.negotiated(state.session);
  socket.alpnProtocol = protocol || false;
  socket.servername = serverName || false;
  socket._secureEstablished = true;
  state.referee?.judge();
  if (socket.destroyed) return;
  socket.secureConnecting = false;
  sessions.trustPeer(state.session);
  state.referee?.announce();
  if (state.earlySession) socket.emit('session', state.earlySession);
  state.earlySession = undefined;
  socket.emit('secure');
}

function keepSession(socket: SecureSocket, saved: Buffer, id: Uint8Array): void {
  const state = socket[TLS];
  if (state.options.isServer) state.server?.emit('newSession', bufferOver(id), saved, () => {});
  else if (socket.secureConnecting) state.earlySession = saved;
  else socket.emit('session', saved);
}

function hear(
  this: SecureSocket,
  notice: number,
  status: number,
  data?: Uint8Array,
  id?: Uint8Array,
) {
  const { session, server, referee } = this[TLS];
  switch (notice) {
    case Notice.hello:
      load<typeof import('./hello.ts')>('./hello.ts').answerHello(this);
      break;
    case Notice.established:
      establish(this);
      break;
    case Notice.session:
      keepSession(this, bufferOver(data!), id!);
      break;
    case Notice.keyLog:
      server?.emit('keylog', bufferOver(data!), this);
      this.emit('keylog', bufferOver(data!));
      break;
    case Notice.ocsp:
      this.emit('OCSPResponse', asBuffer(data) ?? null);
      break;
    case Notice.hungUp:
      this.destroy(status < 0 ? errnoError(status, 'read') : referee?.hangUpError());
      break;
    default:
      this.destroy(toError(sessions.failure(session)));
  }
}

/** Puts the layer on the native stream of `from`, which may be the socket's own handle. */
function start(socket: SecureSocket, from: StreamHandle, alreadyRead?: Uint8Array): void {
  const handle = socket._handle!;
  const { session } = socket[TLS];
  if (!sessions.start(session, from.resource, handle.resource, alreadyRead, hear.bind(socket))) {
    nextTick(() => socket.destroy(socketClosed()));
  } else if (handle.reading) {
    handle.readStart();
  }
}

function startOnOwnConnection(this: SecureSocket): void {
  start(this, this._handle!);
}

function startOn(socket: SecureSocket, beneath: Wire): void {
  // A socket gives up its native stream, unless it has writes of its own to see through.
  const plain = beneath instanceof Socket ? beneath : undefined;
  if (plain?._handle && plain.writableLength === 0 && !plain.writableEnded) {
    // The addresses are remembered, since it can no longer ask for them.
    plain.address();
    plain._getpeername();
    plain._handle.reading = true;
    const alreadyRead = plain.readableLength > 0 && plain.read(plain.readableLength);
    start(socket, plain._handle, alreadyRead instanceof Uint8Array ? alreadyRead : undefined);
    return;
  }
  if (plain) {
    socket._sockname = plain.address();
    socket._peername = plain._getpeername();
  }
  const { carryOver } = load<typeof import('./script-stream.ts')>('./script-stream.ts');
  carryOver(beneath, socket._handle!.resource);
  start(socket, socket._handle!);
}

function wrap(socket: SecureSocket, beneath: Wire): void {
  useHandle(socket, new StreamHandle());
  beneath.on('error', (error) => socket.destroy(error));
  beneath.on('close', () => socket.destroy());
  if (beneath instanceof Socket) {
    socket._parent = beneath;
    socket._host = beneath._host;
  }
  if (beneath.destroyed) {
    nextTick(() => socket.destroy());
  } else if (beneath instanceof Socket && beneath.pending) {
    socket.connecting = true;
    beneath.once('connect', () => {
      if (socket.destroyed) return;
      socket.connecting = false;
      startOn(socket, beneath);
      socket.emit('connect');
    });
  } else {
    startOn(socket, beneath);
  }
  socket.read(0);
}

function createSession(options: TlsSocketOptions): SessionHandle {
  const { isServer, server, requestCert, SNICallback, ALPNCallback } = options;
  if (options.pskCallback) throw unsupported('TLS with pre-shared keys');
  if (isServer && SNICallback) validateFunction(SNICallback, 'options.SNICallback');
  if (isServer && ALPNCallback) validateFunction(ALPNCallback, 'options.ALPNCallback');
  const context = nativeContextOf(options.secureContext ?? createSecureContext(options));
  if (!context)
    throw codedError(TypeError, 'ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
  if (!isServer || requestCert) context.prepareToVerify();
  const isHeard = (name: string) => Boolean(server?.listenerCount(name));
  const decidesAtHello =
    Boolean(SNICallback || ALPNCallback) ||
    ['resumeSession', 'newSession', 'OCSPRequest'].some(isHeard);
  const session = sessions.create(
    context.handle,
    Boolean(isServer),
    Boolean(isServer && requestCert),
    Boolean(isServer && requestCert && options.rejectUnauthorized),
    decidesAtHello,
    Boolean(options.requestOCSP),
    encodeProtocols(options.ALPNProtocols),
  );
  if (isHeard('keylog')) sessions.reportKeys(session);
  return session;
}

/** As in Node, a client's fault cannot end a server that has no listener for it. */
function announceFault(this: SecureSocket, error: Error): void {
  this.emit('_tlsError', error);
}

function watchForKeyLog(this: SecureSocket, name: unknown): void {
  if (name === 'keylog') sessions.reportKeys(this[TLS].session);
}

function initialize(this: SecureSocket, beneath?: Wire | null, given?: TlsSocketOptions): void {
  const options = { ...given };
  if (beneath && typeof beneath.write !== 'function')
    throw invalidArgType('socket', 'Duplex', beneath);
  const session = createSession(options);
  const { highWaterMark, signal, onread, blockList, noDelay, keepAlive, keepAliveInitialDelay } =
    options;
  const allowHalfOpen = beneath ? Reflect.get(beneath, 'allowHalfOpen') : options.allowHalfOpen;
  const tuning = { noDelay, keepAlive, keepAliveInitialDelay };
  Socket.call(this, { allowHalfOpen, highWaterMark, signal, onread, blockList, ...tuning });
  this[TLS] = { session, options, server: options.server, beneath: beneath ?? undefined };
  this.encrypted = true;
  this.authorized = this._secureEstablished = false;
  this.secureConnecting = true;
  this.authorizationError = this.servername = this.alpnProtocol = null;
  this.server = options.server;
  this.on('newListener', watchForKeyLog);
  if (options.isServer) this.on('error', announceFault);
  if (options.session && !options.isServer) this.setSession(options.session);
  if (beneath) wrap(this, beneath);
  else this.once('connect', startOnOwnConnection);
}

export type TLSSocket = SecureSocket;
export const TLSSocket = callable('TLSSocket', SecureSocket, initialize);

/** Why the peer's certificate is not trusted, if it is not. */
export function chainError(socket: TLSSocket): (Error & { code?: string }) | undefined {
  const problem = facts.chainProblem(socket[TLS].session);
  return problem && Object.assign(new Error(problem[1]), { code: problem[0] });
}
