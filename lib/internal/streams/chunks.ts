// What a stream of bytes accepts as a chunk and as an encoding.
import { Buffer } from '../buffer/buffer.ts';
import { codedError, invalidArgType } from '../errors.ts';
import { inspect } from '../inspect.ts';

/** In object mode a chunk is any value but null, so its type is the program's business. */
// biome-ignore lint/suspicious/noExplicitAny: as said.
export type Chunk = any;

export function viewAsBuffer(view: ArrayBufferView): Buffer {
  return view instanceof Buffer ? view : Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

export const invalidChunk = (chunk: unknown) =>
  invalidArgType('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);

export function checkedEncoding(encoding: unknown): string {
  if (Buffer.isEncoding(encoding)) return encoding as string;
  const shown = typeof encoding === 'string' ? encoding : inspect(encoding);
  throw codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${shown}`);
}
