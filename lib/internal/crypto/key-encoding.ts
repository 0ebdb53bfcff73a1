// Keys as PEM and DER.
import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { codedError, invalidArgValue } from '../errors.ts';
import { cryptoError, isBinary, toBytes } from './bytes.ts';
import { requireCipher } from './cipher-info.ts';
import { contentsOf, INTEGER, SEQUENCE } from './der.ts';
import { type Jwk, toJwk } from './jwk.ts';
import { type KeyHandle, keys } from './native.ts';

export type Encoding = Partial<Record<'format' | 'type' | 'cipher' | 'passphrase', unknown>> & {
  encoding?: string;
};
type Encoder = (key: KeyHandle) => string | Buffer | Jwk;

const STRUCTURES: Record<string, string> = {
  spki: 'SubjectPublicKeyInfo',
  pkcs8: 'PrivateKeyInfo',
  pkcs1: 'type-specific',
  sec1: 'type-specific',
};
const typesFor = (isPrivate: boolean) =>
  isPrivate ? ['pkcs1', 'pkcs8', 'sec1'] : ['pkcs1', 'spki'];
const incompatible = (type: string, rule: string) =>
  cryptoError('INCOMPATIBLE_KEY_OPTIONS', `The selected key encoding ${type} ${rule}.`);

/** Checks the options now, so that a key is not generated in vain. `path` names them in errors. */
export function encoderFor(
  options: Encoding,
  keyType: string | undefined,
  isPrivate: boolean,
  path = 'options',
): Encoder {
  const { format, type, cipher, passphrase, encoding } = options;
  if (format === 'jwk') {
    if (isPrivate && passphrase !== undefined)
      throw incompatible('jwk', 'does not support encryption');
    return (key) => toJwk(key, isPrivate);
  }
  if (format !== 'pem' && format !== 'der') throw invalidArgValue(`${path}.format`, format);
  if (typeof type !== 'string' || !typesFor(isPrivate).includes(type))
    throw invalidArgValue(`${path}.type`, type);
  if (type === 'pkcs1' && keyType !== 'rsa')
    throw incompatible(type, 'can only be used for RSA keys');
  if (type === 'sec1' && keyType !== 'ec') throw incompatible(type, 'can only be used for EC keys');
  let protection: [cipher?: string, passphrase?: Uint8Array] = [];
  if (isPrivate && (cipher != null || passphrase !== undefined)) {
    if (typeof cipher !== 'string') throw invalidArgValue(`${path}.cipher`, cipher);
    if (format === 'der' && type !== 'pkcs8')
      throw incompatible(type, 'does not support encryption');
    if (typeof passphrase !== 'string' && !isBinary(passphrase))
      throw invalidArgValue(`${path}.passphrase`, passphrase);
    protection = [requireCipher(cipher).name, toBytes(passphrase, 'passphrase', encoding)];
  }
  return (key) => {
    const bytes = bufferOver(keys.encode(key, isPrivate, format, STRUCTURES[type], ...protection));
    return format === 'pem' ? bytes.toString() : bytes;
  };
}

/** A private key starts with its version, unless it is encrypted. A public one never does. */
function startsWithVersion(der: Uint8Array): boolean {
  const [tag, length, version] = contentsOf(der);
  return tag === INTEGER && length === 1 && version <= 1;
}

function decodePublicPem(data: Uint8Array): KeyHandle | undefined {
  const text = bufferOver(data).toString('latin1');
  for (const [label, type] of [
    ['PUBLIC KEY', 'spki'],
    ['RSA PUBLIC KEY', 'pkcs1'],
    ['CERTIFICATE', 'x509'],
  ]) {
    const heading = `-----BEGIN ${label}-----`;
    const start = text.indexOf(heading);
    const end = start < 0 ? -1 : text.indexOf(`-----END ${label}-----`, start);
    if (end >= 0)
      return keys.decode(
        Buffer.from(text.slice(start + heading.length, end), 'base64'),
        type,
        false,
      );
  }
  return undefined;
}

/** Where a public key is wanted, a private one or a certificate will do. */
export function decodeKey(data: Uint8Array, options: Encoding, isPrivate: boolean): KeyHandle {
  const { format = 'pem', type, passphrase, encoding } = options;
  if (format !== 'pem' && format !== 'der') throw invalidArgValue('options.format', format);
  const allowed = [...typesFor(true), ...typesFor(isPrivate)];
  if ((type !== undefined || format === 'der') && !allowed.includes(type as string))
    throw invalidArgValue('options.type', type);
  const secret = passphrase == null ? undefined : toBytes(passphrase, 'key.passphrase', encoding);
  if (format === 'pem')
    return (!isPrivate && decodePublicPem(data)) || keys.decode(data, 'pem', true, secret);
  if (type !== 'pkcs8' || contentsOf(data)[0] !== SEQUENCE)
    return keys.decode(data, type as string, isPrivate || startsWithVersion(data));
  if (!secret)
    throw codedError(TypeError, 'ERR_MISSING_PASSPHRASE', 'Passphrase required for encrypted key');
  return keys.decode(data, 'encrypted', true, secret);
}
