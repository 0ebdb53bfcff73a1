// The globals of web streams, in every host.
import { defineFrom } from '../lazy.ts';

export function defineStreamGlobals(): void {
  defineFrom(
    () => load('./core.ts'),
    [
      'ReadableStream',
      'ReadableStreamDefaultReader',
      'ReadableStreamBYOBReader',
      'ReadableStreamBYOBRequest',
      'ReadableByteStreamController',
      'ReadableStreamDefaultController',
      'WritableStream',
      'WritableStreamDefaultWriter',
      'WritableStreamDefaultController',
      'TransformStream',
      'TransformStreamDefaultController',
      'ByteLengthQueuingStrategy',
      'CountQueuingStrategy',
    ],
  );
  defineFrom(() => load('./text.ts'), ['TextEncoderStream', 'TextDecoderStream']);
  defineFrom(() => load('./compression.ts'), ['CompressionStream', 'DecompressionStream']);
}
