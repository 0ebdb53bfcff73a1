// `KeyObject` and `CryptoKey` in structured clone.
import { isCryptoKey, isKeyObject } from '../../crypto/brands.ts';
import {
  createPrivateKey,
  createPublicKey,
  createSecretKey,
  type KeyObject,
  type KeyType,
} from '../../crypto/key-object.ts';
import { createCryptoKey, factsOf, type KeyFacts } from '../../crypto/web/key.ts';
import type { HostKind } from '../kinds.ts';

const ENCODINGS = {
  secret: undefined,
  public: { format: 'der', type: 'spki' },
  private: { format: 'der', type: 'pkcs8' },
};

export const keyObjectKind: HostKind<KeyObject & { export?: Callback }, [KeyType, Uint8Array]> = {
  is: isKeyObject,
  // A copy, since a small Buffer would bring its whole pool along.
  pack: (key) => [key.type, new Uint8Array(key.export!(ENCODINGS[key.type]) as Uint8Array)],
  unpack([type, key]) {
    if (type === 'secret') return createSecretKey(key);
    return (type === 'public' ? createPublicKey : createPrivateKey)({ key, ...ENCODINGS[type] });
  },
};

export const cryptoKeyKind: HostKind<object, KeyFacts> = {
  is: isCryptoKey,
  pack(key) {
    const { object, algorithm, extractable, usages } = factsOf(key);
    return { object, algorithm, extractable, usages };
  },
  unpack: createCryptoKey,
};
