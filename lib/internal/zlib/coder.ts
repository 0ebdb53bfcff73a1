// A native compressor or decompressor, and whole buffers through one.
import { bufferOver } from '../buffer/allocate.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { codedError } from '../errors.ts';
import { codes, zstdErrorNames } from './constants.ts';
import { isZstd, type Settings } from './options.ts';

export type Coder = Handle<'Coder'>;
export type Bytes = ArrayBufferView | ArrayBufferLike;
type Fault = [errno: number, message: string, code: string];
/** Output that reaches the limit means that there may be more. */
export type Outcome = [output: ArrayBuffer, used: number, fault?: Fault];

export const native = binding<{
  open(
    mode: number,
    parameters: number[],
    dictionary: Bytes | undefined,
    pledgedSize: number | undefined,
    singleFrame: boolean,
  ): Coder;
  close(coder: Coder): void;
  reset(coder: Coder): void;
  retune(coder: Coder, level: number, strategy: number): void;
  runNow(coder: Coder, input: Bytes, flush: number, limit: number): Outcome;
  /** Without `input`, goes on with what the last call left unread. */
  runLater(
    coder: Coder,
    input: Bytes | undefined,
    flush: number,
    limit: number,
    callback: (outcome: Outcome) => void,
  ): void;
  crc32(bytes: Bytes, soFar: number): number;
}>('zlib');

export function openCoder(settings: Settings): Coder {
  const { mode, dictionary, pledgedSrcSize, rejectGarbageAfterEnd } = settings;
  const parameters: number[] = [];
  for (const [key, value] of settings.parameters) parameters.push(key, value);
  return native.open(mode, parameters, dictionary, pledgedSrcSize, rejectGarbageAfterEnd);
}

export function faultError({ mode }: Settings, [errno, message, code]: Fault): Error {
  const names: Record<number, unknown> = isZstd(mode) ? zstdErrorNames : codes;
  return Object.assign(new Error(message), { errno, code: code || names[errno] });
}

export function trailingJunk(): Error {
  const message = 'Trailing junk found after the end of the compressed stream';
  return codedError(TypeError, 'ERR_TRAILING_JUNK_AFTER_STREAM_END', message);
}

/** The limit at which to stop converting a whole buffer: enough to tell that it is too large. */
export const wholeLimit = (settings: Settings) => settings.maxOutputLength + 1;

/** What came of converting `size` bytes in one go. */
export function wholeOutput(
  settings: Settings,
  size: number,
  [output, used, fault]: Outcome,
): Buffer {
  const { maxOutputLength } = settings;
  if (output.byteLength > maxOutputLength) {
    const message = `Cannot create a Buffer larger than ${maxOutputLength} bytes`;
    throw codedError(RangeError, 'ERR_BUFFER_TOO_LARGE', message);
  }
  if (fault) throw faultError(settings, fault);
  if (used < size && settings.rejectGarbageAfterEnd) throw trailingJunk();
  return bufferOver(output);
}
