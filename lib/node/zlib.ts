import { Buffer } from '../internal/buffer/buffer.ts';
import { invalidArgType } from '../internal/errors.ts';
import { validateUint32 } from '../internal/validate.ts';
import { native } from '../internal/zlib/coder.ts';
import { codes, constants } from '../internal/zlib/constants.ts';
import type { Options } from '../internal/zlib/options.ts';
import { defineStreamClass } from '../internal/zlib/stream.ts';
import { defineWholeFunctions } from '../internal/zlib/whole.ts';

const MODES = {
  Deflate: constants.DEFLATE,
  Inflate: constants.INFLATE,
  Gzip: constants.GZIP,
  Gunzip: constants.GUNZIP,
  DeflateRaw: constants.DEFLATERAW,
  InflateRaw: constants.INFLATERAW,
  Unzip: constants.UNZIP,
  BrotliCompress: constants.BROTLI_ENCODE,
  BrotliDecompress: constants.BROTLI_DECODE,
  ZstdCompress: constants.ZSTD_COMPRESS,
  ZstdDecompress: constants.ZSTD_DECOMPRESS,
};

function crc32(data: unknown, value = 0): number {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  if (!ArrayBuffer.isView(bytes)) {
    throw invalidArgType('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  }
  validateUint32(value, 'value');
  return native.crc32(bytes, value);
}

const zlib: Record<string, unknown> = { crc32 };
for (const [name, mode] of Object.entries(MODES)) {
  const Class = defineStreamClass(name, mode);
  const { now, later } = defineWholeFunctions(mode, Class);
  const verb = name[0].toLowerCase() + name.slice(1);
  zlib[name] = Class;
  zlib[`create${name}`] = (options?: Options) => new Class(options);
  zlib[verb] = later;
  zlib[`${verb}Sync`] = now;
}
Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: codes, enumerable: true },
});
// Older programs find the constants on the module itself.
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value });
}

export default zlib;
