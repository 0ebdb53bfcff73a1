import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { invalidArgType, invalidArgValue } from '../errors.ts';
import { factsToObject } from '../tls/certificate.ts';
import type { CertificateFacts } from '../tls/native.ts';
import { validateBoolean, validateObject, validateString } from '../validate.ts';
import { showProperties } from '../web-interface.ts';
import { isKeyObject } from './brands.ts';
import { toBytes } from './bytes.ts';
import { type KeyObject, type KeyType, materialFor, wrapKey } from './key-object.ts';
import { type KeyHandle, keys } from './native.ts';

type Certificate = Handle<'certificate'>;
type Texts = Record<'pem' | 'subject' | 'issuer', Uint8Array> &
  Record<'algorithm' | 'algorithmOid', string>;
type Facts = CertificateFacts &
  Record<'valid_from' | 'valid_to' | 'serialNumber' | `fingerprint${'' | 256 | 512}`, string> & {
    ca: boolean;
    raw: Uint8Array;
    ext_key_usage: string[];
  };

const native = binding<{
  parse(data: Uint8Array): Certificate;
  describe(certificate: Certificate): Facts;
  texts(certificate: Certificate): Texts;
  publicKey(certificate: Certificate): KeyHandle;
  matchHost(certificate: Certificate, name: string, flags: number): string | undefined;
  hasEmail(certificate: Certificate, address: string, flags: number): boolean;
  hasIp(certificate: Certificate, address: string, flags: number): boolean;
  isIssuedBy(certificate: Certificate, issuer: Certificate): boolean;
  isSignedBy(certificate: Certificate, key: KeyHandle): boolean;
}>('certificates');

// OpenSSL's X509_CHECK_FLAG_* values. Each option sets its flag when it is not at its default.
const SUBJECT_FLAGS = new Map<unknown, number>([
  ['default', 0],
  ['always', 0x1],
  ['never', 0x20],
]);
const CHECK_FLAGS = [
  ['wildcards', true, 0x2],
  ['partialWildcards', true, 0x4],
  ['multiLabelWildcards', false, 0x8],
  ['singleLabelSubdomains', false, 0x10],
] as const;

function flagsOf(options: Record<string, unknown> = {}): number {
  validateObject(options, 'options');
  const { subject = 'default' } = options;
  validateString(subject, 'options.subject');
  let flags = SUBJECT_FLAGS.get(subject);
  if (flags === undefined) throw invalidArgValue('options.subject', subject);
  for (const [name, usual, flag] of CHECK_FLAGS) {
    const { [name]: value = usual } = options;
    validateBoolean(value, `options.${name}`);
    if (value !== usual) flags |= flag;
  }
  return flags;
}

function keyOfType(key: KeyObject, type: KeyType): KeyHandle {
  if (!isKeyObject(key)) throw invalidArgType('pkey', 'KeyObject', key);
  if (key.type !== type) throw invalidArgValue('pkey', key);
  return materialFor(key, type);
}

const textOf = (bytes: Uint8Array) => bufferOver(bytes).toString() || undefined;
/** No value can then pass for a line of its own. */
const quoteIfOdd = (value: string) =>
  /[^ -~]|["',\\]/.test(value) ? JSON.stringify(value) : value;

let fromChain: (chain: CertificateFacts[]) => X509Certificate | undefined;

export class X509Certificate {
  readonly #handle: Certificate;
  readonly #facts: Facts;
  readonly #texts: Texts;
  #issuer: X509Certificate | undefined;

  constructor(data: unknown) {
    this.#handle = native.parse(toBytes(data, 'buffer'));
    this.#facts = native.describe(this.#handle);
    this.#texts = native.texts(this.#handle);
  }

  static {
    fromChain = (chain) =>
      chain.reduceRight<X509Certificate | undefined>((issuer, facts) => {
        const certificate = new X509Certificate((facts as Facts).raw);
        certificate.#issuer = issuer;
        return certificate;
      }, undefined);
  }

  get subject() {
    return textOf(this.#texts.subject);
  }
  get subjectAltName() {
    return this.#facts.alternativeNames.join(', ') || undefined;
  }
  get issuer() {
    return textOf(this.#texts.issuer);
  }
  get issuerCertificate() {
    return this.#issuer;
  }
  get infoAccess() {
    const { access } = this.#facts;
    const lines = access.flatMap((kind, at) =>
      at % 2 === 0 ? `${kind}:${quoteIfOdd(access[at + 1])}` : [],
    );
    return lines.join('\n') || undefined;
  }
  get validFrom() {
    return this.#facts.valid_from;
  }
  get validTo() {
    return this.#facts.valid_to;
  }
  get validFromDate() {
    return new Date(this.validFrom);
  }
  get validToDate() {
    return new Date(this.validTo);
  }
  get fingerprint() {
    return this.#facts.fingerprint;
  }
  get fingerprint256() {
    return this.#facts.fingerprint256;
  }
  get fingerprint512() {
    return this.#facts.fingerprint512;
  }
  get keyUsage() {
    return this.#facts.ext_key_usage.length > 0 ? [...this.#facts.ext_key_usage] : undefined;
  }
  get serialNumber() {
    return this.#facts.serialNumber;
  }
  get signatureAlgorithm() {
    return this.#texts.algorithm || undefined;
  }
  get signatureAlgorithmOid() {
    return this.#texts.algorithmOid;
  }
  get raw() {
    return Buffer.from(this.#facts.raw);
  }
  get publicKey() {
    return wrapKey(native.publicKey(this.#handle), false);
  }
  get ca() {
    return this.#facts.ca;
  }

  toString() {
    return textOf(this.#texts.pem);
  }
  toJSON() {
    return this.toString();
  }
  toLegacyObject() {
    return factsToObject(native.describe(this.#handle));
  }

  checkHost(name: string, options?: Record<string, unknown>): string | undefined {
    validateString(name, 'name');
    return native.matchHost(this.#handle, name, flagsOf(options));
  }
  checkEmail(email: string, options?: Record<string, unknown>): string | undefined {
    validateString(email, 'email');
    return native.hasEmail(this.#handle, email, flagsOf(options)) ? email : undefined;
  }
  checkIP(ip: string, options?: Record<string, unknown>): string | undefined {
    validateString(ip, 'ip');
    return native.hasIp(this.#handle, ip, flagsOf(options)) ? ip : undefined;
  }
  checkIssued(other: X509Certificate): boolean {
    if (!(#handle in Object(other))) throw invalidArgType('otherCert', 'X509Certificate', other);
    return native.isIssuedBy(this.#handle, other.#handle);
  }
  checkPrivateKey(key: KeyObject): boolean {
    return keys.equal(keyOfType(key, 'private'), native.publicKey(this.#handle));
  }
  verify(key: KeyObject): boolean {
    return native.isSignedBy(this.#handle, keyOfType(key, 'public'));
  }
}

const SHOWN = `subject subjectAltName issuer infoAccess validFrom validTo validFromDate validToDate
  fingerprint fingerprint256 fingerprint512 keyUsage serialNumber signatureAlgorithm
  signatureAlgorithmOid`.split(/\s+/);
showProperties(X509Certificate, (self) =>
  Object.fromEntries(SHOWN.map((name) => [name, self[name]])),
);

/** The first of a TLS session's certificates, each linked to its issuer. */
export const certificateOfChain = (chain: CertificateFacts[]) => fromChain(chain);
