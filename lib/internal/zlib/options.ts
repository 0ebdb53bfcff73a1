// The options of a compressor or decompressor, checked and with their defaults.
import buffer from '../../node/buffer.ts';
import { isAnyArrayBuffer } from '../buffer/checks.ts';
import { codedError, invalidArgType, outOfRange } from '../errors.ts';
import type { TransformOptions } from '../streams/types.ts';
import { validateBoolean, validateInteger } from '../validate.ts';
import { constants } from './constants.ts';

export interface Options extends Omit<TransformOptions, 'flush'> {
  flush?: number;
  finishFlush?: number;
  chunkSize?: number;
  maxOutputLength?: number;
  windowBits?: number;
  level?: number;
  memLevel?: number;
  strategy?: number;
  params?: Record<string, number | boolean>;
  pledgedSrcSize?: number;
  dictionary?: ArrayBufferView | ArrayBuffer;
  rejectGarbageAfterEnd?: boolean;
  info?: boolean;
}

/** A format's own numbers for the kinds of flush. */
interface Flushes {
  full: number;
  finish: number;
  highest: number;
}

const { BROTLI_DECODE, DEFLATERAW, GUNZIP, GZIP, INFLATE, UNZIP, ZSTD_COMPRESS } = constants;
const { kMaxLength } = buffer;

export const isZstd = (mode: number) => mode >= ZSTD_COMPRESS;
export const isDeflate = (mode: number) => mode < BROTLI_DECODE;

export function flushesOf(mode: number): Flushes {
  if (isDeflate(mode)) return { full: 3, finish: 4, highest: 5 };
  return { full: 1, finish: 2, highest: isZstd(mode) ? 2 : 3 };
}

export function numberIn(value: unknown, name: string, min: number, max: number, usual: number) {
  if (value === undefined || Number.isNaN(value)) return usual;
  if (typeof value !== 'number') throw invalidArgType(name, 'number', value);
  if (!Number.isFinite(value)) throw outOfRange(name, 'a finite number', value);
  if (value >= min && value <= max) return Math.trunc(value);
  throw outOfRange(name, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, value);
}

export const checkedLevel = (value: unknown, name: string) => numberIn(value, name, -1, 9, -1);
export const checkedStrategy = (value: unknown, name: string) => numberIn(value, name, 0, 4, 0);

function windowBitsOf(mode: number, { windowBits }: Options): number {
  // Zero stands for whatever the header says.
  if (!windowBits && (mode === INFLATE || mode === GUNZIP || mode === UNZIP)) return 0;
  const bits = numberIn(windowBits, 'options.windowBits', mode === GZIP ? 9 : 8, 15, 15);
  // zlib has no raw deflate with the smallest window.
  return mode === DEFLATERAW ? Math.max(bits, 9) : bits;
}

function deflateParameters(mode: number, options: Options): [number, number][] {
  const windowBits = windowBitsOf(mode, options);
  const level = checkedLevel(options.level, 'options.level');
  const memLevel = numberIn(options.memLevel, 'options.memLevel', 1, 9, 8);
  const strategy = checkedStrategy(options.strategy, 'options.strategy');
  return [...[level, windowBits, memLevel, strategy].entries()];
}

function keyedParameters(mode: number, { params }: Options): [number, number][] {
  const { BROTLI_PARAM_NDIRECT, ZSTD_c_overlapLog, ZSTD_d_windowLogMax } = constants;
  const highestOfZstd = mode === ZSTD_COMPRESS ? ZSTD_c_overlapLog : ZSTD_d_windowLogMax;
  const [library, highest] = isZstd(mode)
    ? ['zstd', highestOfZstd]
    : ['Brotli', BROTLI_PARAM_NDIRECT];
  const chosen = new Map<number, number>();
  for (const [name, value] of Object.entries(params ?? {})) {
    const key = Number(name);
    if (!Number.isInteger(key) || key < 0 || key > highest || chosen.has(key)) {
      const code = `ERR_${library.toUpperCase()}_INVALID_PARAM`;
      throw codedError(RangeError, code, `${name} is not a valid ${library} parameter`);
    }
    if (typeof value !== 'number' && typeof value !== 'boolean') {
      throw invalidArgType('options.params[key]', 'number', value);
    }
    chosen.set(key, Number(value) | 0);
  }
  return [...chosen];
}

export type Settings = ReturnType<typeof settingsFrom>;

export function settingsFrom(mode: number, options: Options) {
  const { dictionary, pledgedSrcSize, rejectGarbageAfterEnd = false } = options;
  const parameters = (isDeflate(mode) ? deflateParameters : keyedParameters)(mode, options);
  if (
    dictionary !== undefined &&
    !ArrayBuffer.isView(dictionary) &&
    !isAnyArrayBuffer(dictionary)
  ) {
    const kinds = ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'];
    throw invalidArgType('options.dictionary', kinds, dictionary);
  }
  if (pledgedSrcSize !== undefined) validateInteger(pledgedSrcSize, 'options.pledgedSrcSize', 0);
  validateBoolean(rejectGarbageAfterEnd, 'options.rejectGarbageAfterEnd');
  const { finish, highest } = flushesOf(mode);
  return {
    mode,
    parameters,
    dictionary,
    pledgedSrcSize,
    rejectGarbageAfterEnd,
    chunkSize: numberIn(
      options.chunkSize,
      'options.chunkSize',
      64,
      Infinity,
      constants.Z_DEFAULT_CHUNK,
    ),
    flush: numberIn(options.flush, 'options.flush', 0, highest, 0),
    finishFlush: numberIn(options.finishFlush, 'options.finishFlush', 0, highest, finish),
    maxOutputLength: numberIn(
      options.maxOutputLength,
      'options.maxOutputLength',
      1,
      kMaxLength,
      kMaxLength,
    ),
  };
}
