// OpenSSL. Nothing here starts it: that waits for the first call.

export type KeyHandle = Handle<'key'>;
export type SumHandle = Handle<'sum'>;
export type CipherHandle = Handle<'cipher'>;
/** Under the names in OpenSSL's core_names.h. */
export type Params = Record<string, string | number | bigint | Uint8Array | undefined>;
type Bytes = Uint8Array;
type Text = string | ArrayBufferView;

export type Done<T> = (error: Error | null, result: T) => void;
/** Given a callback it runs on the pool, on copies of its arguments, and returns nothing. */
export type Task<Args extends unknown[], T> = (done: Done<T> | undefined, ...args: Args) => T;

export const digests = binding<{
  find(
    name: string,
    keyed: boolean,
  ): [name: string, size: number, isExtendable: boolean, sum: SumHandle] | undefined;
  restart(sum: SumHandle, key: Text | undefined): void;
  duplicate(sum: SumHandle): SumHandle;
  update(sum: SumHandle, data: Text): void;
  finish(sum: SumHandle, result: Bytes): void;
  sumAtOnce(sum: SumHandle, key: Text | undefined, data: Text, result: Bytes): void;
  digest: Task<[name: string, data: Bytes], Bytes>;
  hmac: Task<[name: string, key: Bytes, data: Bytes], Bytes>;
  algorithmNames(ofCiphers: boolean): string[];
  deriveKey: Task<[method: string, params: Params, size: number], Bytes>;
  checkScrypt(
    cost: number,
    blockSize: number,
    parallelization: number,
    memory: number,
  ): string | undefined;
  fillRandom(bytes: Bytes): void;
  randomBytes: Task<[size: number], Bytes>;
  equalInConstantTime(left: Bytes, right: Bytes): boolean;
}>('digests');

export const ciphers = binding<{
  describe(name: string):
    | (Record<'mode' | 'nid' | 'blockSize' | 'ivLength' | 'keyLength', number> & {
        name: string;
        isAead: boolean;
      })
    | undefined;
  nameOf(nid: number): string;
  start(name: string, encrypts: boolean, key: Bytes, iv: Bytes, tagLength: number): CipherHandle;
  configure(cipher: CipherHandle, params: Params): boolean;
  /** Negative if it fails. */
  update(cipher: CipherHandle, input: Bytes, output?: Bytes): number;
  announceSize(cipher: CipherHandle, size: number): boolean;
  finish(cipher: CipherHandle, output: Bytes): number;
  cipher: Task<[cipher: CipherHandle, input: Bytes], Bytes>;
  readTag(cipher: CipherHandle, tag: Bytes): boolean;
}>('ciphers');

export const keys = binding<{
  decode(data: Bytes, type: string, isPrivate: boolean, passphrase?: Bytes): KeyHandle;
  encode(
    key: KeyHandle,
    isPrivate: boolean,
    format: string,
    structure: string,
    cipher?: string,
    passphrase?: Bytes,
  ): Bytes;
  fromParams(type: string, params: Params, isPrivate: boolean): KeyHandle;
  toParams(key: KeyHandle, withPrivate: boolean): Params;
  describe(key: KeyHandle): [type: string, bits: number];
  equal(left: KeyHandle, right: KeyHandle): boolean;
  isConsistent(key: KeyHandle): boolean;
  generateKeyPair: Task<[type: string, params: Params, domain?: Params], KeyHandle>;
  generateLike: Task<[model: KeyHandle], KeyHandle>;
}>('keys');

export type Transform = Task<[key: KeyHandle, params: Params, input: Bytes], Bytes>;
type Message = [key: KeyHandle, digest: string | undefined, params: Params, message: Bytes];

export const asymmetric = binding<
  Record<'encrypt' | 'decrypt' | 'signDigest' | 'recover', Transform> & {
    sign: Task<Message, Bytes>;
    verify: Task<[...Message, signature: Bytes], boolean>;
    verifyDigest(key: KeyHandle, params: Params, digest: Bytes, signature: Bytes): boolean;
    agree: Task<[own: KeyHandle, peer: KeyHandle, params: Params], Bytes>;
  }
>('asymmetric');

export const numbers = binding<{
  generatePrime: Task<[bits: number, safe: boolean, modulus?: Bytes, remainder?: Bytes], Bytes>;
  checkPrime: Task<[candidate: Bytes], boolean>;
  power(base: Bytes, exponent: Bytes, modulus: Bytes): Bytes;
  groupPrime(name: string): Bytes | undefined;
  curveNames(): string[];
  findCurve(name: string): string | undefined;
  encodePoint(curve: string, input: Bytes, isPrivate: boolean, form: number): Bytes | undefined;
}>('numbers');
