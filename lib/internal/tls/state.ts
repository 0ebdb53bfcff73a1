import type { EventEmitter } from '../events/emitter.ts';
import type { Wire } from '../http/wire.ts';
import type { SocketOptions } from '../net/socket.ts';
import type { ContextOptions, SecureContext } from './context.ts';
import type { SessionHandle } from './native.ts';

export interface TlsSocketOptions extends SocketOptions, ContextOptions {
  isServer?: boolean;
  server?: EventEmitter;
  secureContext?: SecureContext;
  requestCert?: boolean;
  rejectUnauthorized?: boolean;
  ALPNProtocols?: unknown;
  ALPNCallback?: Callback;
  SNICallback?: Callback;
  pskCallback?: Callback;
  session?: Uint8Array | string | null;
  requestOCSP?: boolean;
}

export const TLS = Symbol('tls');

/** What a `TLSSocket` keeps for itself. */
export interface TlsState {
  session: SessionHandle;
  options: TlsSocketOptions;
  server: EventEmitter | undefined;
  /** The stream that it was laid on, unless it made its own connection. */
  beneath: Wire | undefined;
  /** What `tls.connect` and a server add. A bare socket accepts any peer, as in Node. */
  referee?: {
    /** Destroys the socket if the peer will not do. No data has moved yet. */
    judge(): void;
    announce(): void;
    /** The peer closed the connection during the handshake. */
    hangUpError(): Error;
  };
  /** A session that arrived before the peer was accepted. */
  earlySession?: Uint8Array;
}
