// `tls.createSecureContext`: checks the options and applies them to a native context.
import { Buffer } from '../buffer/buffer.ts';
import { codedError, invalidArgType, invalidArgValue, unsupported } from '../errors.ts';
import { inspect } from '../inspect.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateInt32, validateInteger, validateString } from '../validate.ts';
import { defaults } from './defaults.ts';
import { type ContextHandle, contexts, orThrow } from './native.ts';
import { shareDefaultRoots, trustDefaultRoots } from './roots.ts';

export interface ContextOptions {
  ca?: unknown;
  cert?: unknown;
  key?: unknown;
  pfx?: unknown;
  crl?: unknown;
  dhparam?: unknown;
  passphrase?: unknown;
  ciphers?: unknown;
  sigalgs?: unknown;
  ecdhCurve?: unknown;
  minVersion?: string;
  maxVersion?: string;
  secureProtocol?: string;
  secureOptions?: number;
  honorCipherOrder?: boolean;
  allowPartialTrustChain?: boolean;
  sessionIdContext?: unknown;
  sessionTimeout?: unknown;
  ticketKeys?: unknown;
  clientCertEngine?: unknown;
  privateKeyEngine?: unknown;
}

const VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
const BYTE_TYPES = ['Buffer', 'TypedArray', 'DataView'];
const TICKET_KEYS_SIZE = 48;

/** A context's trust, until it is needed: the defaults, or the defaults that it may add to. */
type Trust = 'shared' | 'own' | 'settled';

/** What programs find at `secureContext.context`. */
class NativeContext {
  readonly handle: ContextHandle = contexts.create();
  #trust: Trust = 'shared';

  addCACert(certificates: unknown): void {
    this.unshareTrust();
    // As in Node, text that holds no certificate adds none.
    contexts.trust(this.handle, toBytes(certificates, 'options.ca'), true);
  }

  setCert(chain: unknown): void {
    orThrow(contexts.useChain(this.handle, toBytes(chain, 'options.cert')));
  }

  setKey(key: unknown, passphrase?: unknown): void {
    const bytes = toBytes(key, 'options.key');
    orThrow(contexts.useKey(this.handle, bytes, toPassphrase(passphrase)));
  }

  setOptions(bits: number): void {
    validateInteger(bits, 'options.secureOptions');
    contexts.addOptions(this.handle, bits < 0 ? bits >>> 0 : bits);
  }

  trustOnly(authorities: unknown[]): void {
    this.#trust = 'settled';
    for (const each of authorities) this.addCACert(each);
  }

  unshareTrust(): void {
    if (this.#trust === 'shared') this.#trust = 'own';
  }

  /** The roots are read only when a peer is to be verified, which most servers never do. */
  prepareToVerify(): void {
    if (this.#trust === 'own') trustDefaultRoots(this.handle);
    if (this.#trust === 'shared') shareDefaultRoots(this.handle);
    else this.#trust = 'settled';
  }
}

export class SecureContext {
  context = new NativeContext();
}

/** From a `SecureContext` or its `context`. */
export function nativeContextOf(given: unknown): NativeContext | undefined {
  const context = (given as SecureContext | undefined)?.context ?? given;
  return context instanceof NativeContext ? context : undefined;
}

function toBytes(value: unknown, name: string): ArrayBufferView {
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return value;
  throw invalidArgType(name, ['string', ...BYTE_TYPES], value);
}

function toPassphrase(passphrase: unknown): string {
  if (passphrase != null) validateString(passphrase, 'options.passphrase');
  return passphrase ?? '';
}

export function validateTicketKeys(keys: unknown, name: string): asserts keys is ArrayBufferView {
  if (!ArrayBuffer.isView(keys)) throw invalidArgType(name, BYTE_TYPES, keys);
  if (keys.byteLength !== TICKET_KEYS_SIZE) {
    throw invalidArgValue(name, keys.byteLength, `must be exactly ${TICKET_KEYS_SIZE} bytes`);
  }
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value ? [value] : []);

function versionsOfMethod(method: string, usual: string[]): string[] {
  const [, family, minor] =
    /^(TLS|TLSv1|SSLv2|SSLv3|SSLv23)(?:_([12]))?(?:_client|_server)?_method$/.exec(method) ?? [];
  if (family === 'TLSv1') return Array(2).fill(minor ? `TLSv1.${minor}` : 'TLSv1');
  if (family === 'TLS') return ['None', 'TLSv1.3'];
  if (family === 'SSLv23') return [usual[0], 'TLSv1.2'];
  const message = family ? `${family} methods disabled` : `Unknown method: ${method}`;
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_METHOD', message);
}

function versionsOf({ minVersion, maxVersion, secureProtocol }: ContextOptions): string[] {
  const conflicting = secureProtocol ? (minVersion ?? maxVersion) : undefined;
  if (conflicting != null) {
    const message = `TLS protocol version ${JSON.stringify(conflicting)} conflicts with secureProtocol ${JSON.stringify(secureProtocol)}`;
    throw codedError(TypeError, 'ERR_TLS_PROTOCOL_VERSION_CONFLICT', message);
  }
  const range = [
    minVersion ?? defaults.DEFAULT_MIN_VERSION,
    maxVersion ?? defaults.DEFAULT_MAX_VERSION,
  ];
  range.forEach((version, index) => {
    if (VERSIONS.includes(version)) return;
    const message = `${inspect(version)} is not a valid ${index === 0 ? 'minimum' : 'maximum'} TLS protocol version`;
    throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_VERSION', message);
  });
  return secureProtocol ? versionsOfMethod(secureProtocol, range) : range;
}

function applyPolicy(context: NativeContext, options: ContextOptions): void {
  const configure = (command: string, value: string) =>
    orThrow(contexts.configure(context.handle, command, value));
  const { ciphers, sigalgs, ecdhCurve = defaults.DEFAULT_ECDH_CURVE } = options;
  let [lowest, highest] = versionsOf(options);
  if (ciphers != null) validateString(ciphers, 'options.ciphers');
  // OpenSSL keeps the suites of TLS 1.3 apart from the older ones.
  const names = (ciphers || defaults.DEFAULT_CIPHERS).split(':').filter(Boolean);
  const { modern, older } = Object.groupBy(names, (name) =>
    /^!?TLS_/.test(name) ? 'modern' : 'older',
  );
  if (!modern && !older) throw invalidArgValue('options.ciphers', ciphers);
  if (modern) configure('Ciphersuites', modern.join(':'));
  if (older) configure('CipherString', older.join(':'));
  else lowest = 'TLSv1.3';
  configure('MinProtocol', lowest);
  configure('MaxProtocol', highest);
  if (sigalgs != null) {
    validateString(sigalgs, 'options.sigalgs');
    if (sigalgs === '') throw invalidArgValue('options.sigalgs', sigalgs);
    configure('SignatureAlgorithms', sigalgs);
  }
  validateString(ecdhCurve, 'options.ecdhCurve');
  if (ecdhCurve !== 'auto' && contexts.configure(context.handle, 'Groups', ecdhCurve)) {
    throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Failed to set ECDH curve');
  }
  if (options.honorCipherOrder) configure('Options', 'ServerPreference');
  if (options.secureOptions) context.setOptions(options.secureOptions);
}

function applyDhParameters({ handle }: NativeContext, parameters: unknown): void {
  const bytes = toBytes(parameters === 'auto' ? '' : parameters, 'options.dhparam');
  const bits = contexts.useDhParameters(handle, bytes);
  if (typeof bits === 'object') {
    // Parameters that cannot be read only leave those ciphers unavailable.
    if (bits.reason !== 'dh key too small') return;
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'DH parameter is too small');
  }
  if (bits > 0 && bits < 2048)
    emitWarning('DH parameter is less than 2048 bits', 'SecurityWarning');
}

function applyCredentials(context: NativeContext, options: ContextOptions): void {
  const { handle } = context;
  type Locked = { pem?: unknown; buf?: unknown; passphrase?: unknown } | undefined;
  for (const chain of listOf(options.cert)) context.setCert(chain);
  for (const key of listOf(options.key) as Locked[]) {
    context.setKey(
      (Array.isArray(options.key) ? key?.pem : undefined) ?? key,
      key?.passphrase ?? options.passphrase,
    );
  }
  for (const archive of listOf(options.pfx) as Locked[]) {
    context.unshareTrust();
    const passphrase = toPassphrase(archive?.passphrase || options.passphrase);
    const complaint = contexts.usePkcs12(
      handle,
      toBytes(archive?.buf ?? archive, 'options.pfx'),
      passphrase,
    );
    if (complaint?.reason === 'unsupported') {
      throw codedError(Error, 'ERR_CRYPTO_UNSUPPORTED_OPERATION', 'Unsupported PKCS12 PFX data');
    }
    if (complaint) throw new Error(complaint.reason || complaint.message);
  }
  if (options.dhparam) applyDhParameters(context, options.dhparam);
}

function applyTrust(context: NativeContext, options: ContextOptions): void {
  if (options.ca) context.trustOnly(listOf(options.ca));
  if (options.allowPartialTrustChain) {
    context.unshareTrust();
    contexts.allowPartialChains(context.handle);
  }
  for (const list of listOf(options.crl)) {
    context.unshareTrust();
    if (contexts.addRevocationList(context.handle, toBytes(list, 'options.crl'))) {
      throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Failed to parse CRL');
    }
  }
}

function applySessions({ handle }: NativeContext, options: ContextOptions): void {
  const { sessionIdContext, sessionTimeout, ticketKeys } = options;
  if (sessionIdContext != null) {
    validateString(sessionIdContext, 'options.sessionIdContext');
    orThrow(contexts.setSessionContext(handle, Buffer.from(sessionIdContext)));
  }
  if (sessionTimeout != null) {
    validateInt32(sessionTimeout, 'options.sessionTimeout', 0);
    contexts.setSessionTimeout(handle, sessionTimeout);
  }
  if (ticketKeys != null) {
    validateTicketKeys(ticketKeys, 'options.ticketKeys');
    orThrow(contexts.setTicketSecret(handle, ticketKeys));
  }
}

export function createSecureContext(given?: ContextOptions | null): SecureContext {
  const options = given ?? {};
  for (const name of ['clientCertEngine', 'privateKeyEngine'] as const) {
    if (options[name] == null) continue;
    validateString(options[name], `options.${name}`);
    throw unsupported('OpenSSL engines');
  }
  const made = new SecureContext();
  for (const apply of [applyPolicy, applyTrust, applyCredentials, applySessions]) {
    apply(made.context, options);
  }
  return made;
}

export function getCiphers(): string[] {
  const suites = 'TLS_AES_128_CCM_8_SHA256:TLS_AES_128_CCM_SHA256';
  const { handle } = createSecureContext({
    ciphers: `${defaults.DEFAULT_CIPHERS}:${suites}`,
  }).context;
  return contexts
    .ciphers(handle)
    .map((name) => name.toLowerCase())
    .sort();
}
