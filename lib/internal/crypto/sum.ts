// A hash or an HMAC in progress.
import { allocateAlone, RawBuffer } from '../buffer/allocate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { findCodec } from '../buffer/codecs.ts';
import { cryptoError, readData } from './bytes.ts';
import { digests, type SumHandle } from './native.ts';

export interface Digest {
  /** As OpenSSL knows it. */
  name: string;
  size: number;
  isExtendable: boolean;
  /** Shared by all the sums that are made within one call. */
  scratch: SumHandle;
  result: Buffer;
}

const DEFAULT_XOF_SIZES: Record<string, number> = { 'SHAKE-128': 16, 'SHAKE-256': 32 };
const plainDigests = new Map<string, Digest>();
const keyedDigests = new Map<string, Digest>();

export function findDigest(given: string, keyed = false): Digest | undefined {
  const known = keyed ? keyedDigests : plainDigests;
  let digest = known.get(given);
  if (digest) return digest;
  const found = digests.find(given, keyed);
  if (!found) return undefined;
  const [name, ownSize, isExtendable, scratch] = found;
  const size = DEFAULT_XOF_SIZES[name] ?? ownSize;
  // OpenSSL's "null" digest would make every signature and HMAC match.
  if (size === 0) return undefined;
  digest = { name, size, isExtendable, scratch, result: new RawBuffer(new ArrayBuffer(size)) };
  known.set(given, digest);
  return digest;
}

export function requireDigest(name: string, keyed = false, role = 'digest'): Digest {
  const digest = findDigest(name, keyed);
  if (!digest) throw cryptoError('INVALID_DIGEST', `Invalid ${role}: ${name}`, TypeError);
  return digest;
}

/** Text if `encoding` names one, and otherwise a Buffer of its own. */
export function present(result: Uint8Array, encoding: unknown): Buffer | string {
  const codec = encoding ? findCodec(`${encoding}`) : undefined;
  return codec ? codec.read(result, 0, result.length) : new RawBuffer(result);
}

/** The result is valid until the next sum with this digest ends. */
export function sumAtOnce(
  digest: Digest,
  key: Key,
  data: string | ArrayBufferView,
  size: number,
): Uint8Array {
  const result = size === digest.size ? digest.result : allocateAlone(size);
  digests.sumAtOnce(digest.scratch, key, data, result);
  return result;
}

type Key = string | Uint8Array | undefined;
const MAX_HELD = 1024;

/** Short input is held here, so that the usual sum takes one call and no native object. */
export class Sum {
  readonly digest: Digest;
  readonly #key: Key;
  #held: string | Uint8Array = '';
  #handle: SumHandle | undefined;

  /** `key` must not change afterwards. */
  constructor(digest: Digest, key?: Key) {
    this.digest = digest;
    this.#key = key;
  }

  update(data: unknown, encoding?: unknown): void {
    const isText = typeof data === 'string' && (encoding === undefined || encoding === 'utf8');
    const input = isText ? data : readData(data, encoding);
    if (!this.#handle && !this.#hold(input)) {
      digests.restart(this.digest.scratch, this.#key);
      this.#handle = digests.duplicate(this.digest.scratch);
      if (this.#held.length > 0) digests.update(this.#handle, this.#held);
    }
    if (this.#handle) digests.update(this.#handle, input);
  }

  #hold(input: string | Uint8Array): boolean {
    const held = this.#held;
    if (held.length + input.length > MAX_HELD) return false;
    if (typeof input !== 'string') {
      // Only an array that V8 keeps in its heap is cheaper to copy than to hash at once.
      if (held.length > 0 || input.length > 64) return false;
      this.#held = input.length === 0 ? '' : new Uint8Array(input);
      return true;
    }
    // Two lone surrogates must not meet and become a pair.
    if (typeof held !== 'string' || (input.charCodeAt(0) & 0xfc00) === 0xdc00) return false;
    this.#held = held + input;
    return true;
  }

  copy(): Sum {
    const copy = new Sum(this.digest, this.#key);
    copy.#held = this.#held;
    copy.#handle = this.#handle && digests.duplicate(this.#handle);
    return copy;
  }

  /** Call it once. The result is valid until the next sum with this digest ends. */
  finish(size = this.digest.size): Uint8Array {
    if (!this.#handle) return sumAtOnce(this.digest, this.#key, this.#held, size);
    const result = size === this.digest.size ? this.digest.result : allocateAlone(size);
    digests.finish(this.#handle, result);
    return result;
  }
}
