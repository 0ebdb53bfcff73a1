// Lists of application protocols. On the wire each name follows its length in one byte.
import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { codedError } from '../errors.ts';

export function encodeProtocols(protocols: unknown): Buffer | undefined {
  if (ArrayBuffer.isView(protocols)) return Buffer.from(bufferOver(protocols));
  if (!Array.isArray(protocols)) return undefined;
  const parts = protocols.flatMap((protocol, index) => {
    const name = Buffer.from(protocol);
    if (name.length <= 255) return [Uint8Array.of(name.length), name];
    const message = `The byte length of the protocol at index ${index} exceeds the maximum length. It must be <= 255. Received ${name.length}`;
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
  });
  return Buffer.concat(parts);
}

export function decodeProtocols(bytes: Uint8Array): string[] {
  const names: string[] = [];
  for (let at = 0; at < bytes.length; at += 1 + bytes[at]) {
    names.push(bufferOver(bytes).toString('utf8', at + 1, at + 1 + bytes[at]));
  }
  return names;
}

export function convertALPNProtocols(protocols: unknown, out: { ALPNProtocols?: Buffer }): void {
  const encoded = encodeProtocols(protocols);
  if (encoded) out.ALPNProtocols = encoded;
}
