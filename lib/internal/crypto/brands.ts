// Lets other modules recognise keys without loading any cryptography.

export const keyObjects = new WeakSet<object>();
/** Each `CryptoKey`, with the `KeyObject` inside it. */
export const cryptoKeys = new WeakMap<object, object>();

export const isKeyObject = (value: unknown): boolean => keyObjects.has(value as object);
export const isCryptoKey = (value: unknown): boolean => cryptoKeys.has(value as object);
