import { invalidArgType } from '../errors.ts';
import { validateInt32, validateObject } from '../validate.ts';
import { cryptoError } from './bytes.ts';
import { ciphers, digests } from './native.ts';

export interface CipherInfo {
  mode: string;
  name: string;
  nid: number;
  blockSize: number;
  ivLength: number;
  keyLength: number;
  isAead: boolean;
}

// By the values of OpenSSL's EVP_CIPH_*_MODE.
const MODES: Record<number, string> = {
  0: 'stream',
  1: 'ecb',
  2: 'cbc',
  3: 'cfb',
  4: 'ofb',
  5: 'ctr',
  6: 'gcm',
  7: 'ccm',
  65537: 'xts',
  65538: 'wrap',
  65539: 'ocb',
};
const known = new Map<string, CipherInfo>();

function findCipher(name: string): CipherInfo | undefined {
  if (known.has(name)) return known.get(name);
  const found = ciphers.describe(name);
  // The others, such as SIV and the stitched TLS ciphers, need steps that the API has no room for.
  const mode = found && MODES[found.mode];
  if (!mode || (found.isAead && mode === 'cbc')) return undefined;
  // OpenSSL's "null" cipher leaves its input as it is.
  if (found.keyLength === 0) return undefined;
  known.set(name, { ...found, mode, name: found.name.toLowerCase() });
  return known.get(name);
}

export function requireCipher(name: string): CipherInfo {
  const cipher = findCipher(name);
  if (!cipher) throw cryptoError('UNKNOWN_CIPHER', 'Unknown cipher');
  return cipher;
}

export function allowsIvLength({ mode, ivLength }: CipherInfo, length: number): boolean {
  if (mode === 'ccm') return length >= 7 && length <= 13;
  if (mode === 'ocb') return length >= 1 && length <= 15;
  return mode === 'gcm' ? length >= 1 && length <= 128 : length === ivLength;
}

export const getCiphers = (): string[] =>
  [...new Set(digests.algorithmNames(true).map((name) => name.toLowerCase()))]
    .filter(findCipher)
    .sort();

export function getCipherInfo(nameOrNid: unknown, options: Record<string, unknown> = {}) {
  if (typeof nameOrNid === 'number') validateInt32(nameOrNid, 'nameOrNid');
  else if (typeof nameOrNid !== 'string')
    throw invalidArgType('nameOrNid', ['string', 'number'], nameOrNid);
  validateObject(options, 'options');
  const cipher = findCipher(typeof nameOrNid === 'number' ? ciphers.nameOf(nameOrNid) : nameOrNid);
  const { keyLength = cipher?.keyLength ?? 0, ivLength = cipher?.ivLength ?? 0 } = options;
  validateInt32(keyLength, 'options.keyLength');
  validateInt32(ivLength, 'options.ivLength');
  if (keyLength !== cipher?.keyLength || !allowsIvLength(cipher, ivLength)) return undefined;
  const { mode, name, nid, blockSize } = cipher;
  return {
    __proto__: null,
    mode,
    name,
    nid,
    keyLength,
    blockSize: mode === 'stream' ? undefined : blockSize,
    ivLength: ivLength || undefined,
  };
}
