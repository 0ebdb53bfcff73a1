// The TLS of src/protocol, and OpenSSL's complaints as Node's errors.
import type { SocketResource } from '../net/handle.ts';

export type ContextHandle = Handle<'TlsContext'>;
export type SessionHandle = Handle<'TlsSession'>;
type Bytes = ArrayBufferView;

interface Complaint {
  message: string;
  library: string;
  reason: string;
}

export const contexts = binding<{
  create(): ContextHandle;
  configure(context: ContextHandle, command: string, value: string): Complaint | undefined;
  addOptions(context: ContextHandle, bits: number): void;
  useChain(context: ContextHandle, pem: Bytes): Complaint | undefined;
  useKey(context: ContextHandle, pem: Bytes, passphrase: string): Complaint | undefined;
  usePkcs12(context: ContextHandle, archive: Bytes, passphrase: string): Complaint | undefined;
  useDhParameters(context: ContextHandle, pem: Bytes): Complaint | number;
  trust(context: ContextHandle, pem: Bytes, advertised: boolean): Complaint | number;
  trustDirectory(context: ContextHandle, path: string): void;
  shareTrust(context: ContextHandle, source: ContextHandle): void;
  allowPartialChains(context: ContextHandle): void;
  addRevocationList(context: ContextHandle, pem: Bytes): Complaint | undefined;
  setSessionContext(context: ContextHandle, name: Bytes): Complaint | undefined;
  setSessionTimeout(context: ContextHandle, seconds: number): void;
  setTicketSecret(context: ContextHandle, secret: Bytes): Complaint | undefined;
  ciphers(context: ContextHandle): string[];
}>('tlsContext');

export interface Hello {
  serverName: string;
  protocols: Uint8Array;
  sessionId: Uint8Array;
  hasTicket: boolean;
  requestsOcsp: boolean;
}

/** src/protocol/tls_session.h has the same list. */
export const Notice = {
  hello: 0,
  established: 1,
  failed: 2,
  session: 3,
  keyLog: 4,
  ocsp: 5,
  hungUp: 6,
};

export const sessions = binding<{
  create(
    context: ContextHandle,
    isServer: boolean,
    requestCertificate: boolean,
    requireCertificate: boolean,
    pauseAtHello: boolean,
    requestOcsp: boolean,
    protocols?: Bytes,
  ): SessionHandle;
  start(
    session: SessionHandle,
    from: SocketResource,
    to: SocketResource,
    alreadyRead: Bytes | undefined,
    listener: (notice: number, status: number, data?: Uint8Array, id?: Uint8Array) => void,
  ): boolean;
  hello(session: SessionHandle): Hello;
  answerHello(session: SessionHandle, protocols?: Bytes, saved?: Bytes, ocspResponse?: Bytes): void;
  trustPeer(session: SessionHandle): void;
  switchContext(session: SessionHandle, context: ContextHandle): void;
  setServerName(session: SessionHandle, name: string): void;
  resume(session: SessionHandle, saved: Bytes): void;
  reportKeys(session: SessionHandle): void;
  failure(session: SessionHandle): Complaint;
}>('tlsSession');

/** Lists of parts have a name and its value by turns. */
export interface CertificateNames {
  subject: string[];
  alternativeNames: string[];
}

/** Its other properties already have Node's names, and are empty where they do not apply. */
export interface CertificateFacts extends CertificateNames {
  issuer: string[];
  access: string[];
  isSelfIssued: boolean;
}

export const facts = binding<{
  peerNames(session: SessionHandle): CertificateNames | undefined;
  peerChain(session: SessionHandle, withIssuers: boolean): CertificateFacts[];
  ownChain(session: SessionHandle): CertificateFacts[];
  chainProblem(session: SessionHandle): [code: string, message: string] | undefined;
  negotiated(session: SessionHandle): {
    version: string;
    protocol: string;
    serverName: string;
    isResumed: boolean;
  };
  cipher(session: SessionHandle): object | undefined;
  ephemeralKey(session: SessionHandle): { type?: string; size?: number };
  sharedSignatures(session: SessionHandle): string[];
  finishedMessage(session: SessionHandle, ofPeer: boolean): Uint8Array | undefined;
  savedSession(session: SessionHandle): Uint8Array | undefined;
  ticket(session: SessionHandle): Uint8Array | undefined;
  exportKeys(session: SessionHandle, out: Bytes, label: string, context?: Bytes): boolean;
  setMaxFragment(session: SessionHandle, size: number): boolean;
}>('tlsFacts');

const CODE_PREFIXES: Record<string, string | undefined> = {
  'SSL routines': 'SSL_',
  'PEM routines': 'OSSL_PEM_',
  'x509 certificate routines': 'OSSL_X509_',
  'asn1 encoding routines': 'OSSL_ASN1_',
  'digital envelope routines': 'OSSL_EVP_',
  'PKCS12 routines': 'OSSL_PKCS12_',
};

export function toError({ message, library, reason }: Complaint): Error {
  if (!reason) return new Error(message);
  const code = `ERR_${CODE_PREFIXES[library] ?? 'OSSL_'}${reason.toUpperCase().replaceAll(' ', '_')}`;
  return Object.assign(new Error(message), { library, reason, code });
}

export function orThrow<Value extends number | undefined>(outcome: Complaint | Value): Value {
  if (typeof outcome === 'object') throw toError(outcome);
  return outcome;
}
