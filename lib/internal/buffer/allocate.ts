// Making Buffers with no argument checks, for lib/ and for the bytes that bindings return.
import type { Buffer } from './buffer.ts';
import { memory } from './native.ts';

/** Its prototype is `Buffer.prototype`, once buffer.ts has loaded. */
export const RawBuffer = class Buffer extends Uint8Array {
  // The implicit constructor spreads its arguments, which is slower.
  constructor(source: ArrayBuffer, offset?: number, length?: number) {
    super(source, offset, length);
  }
} as unknown as {
  new (source: number | ArrayLike<number>): Buffer;
  new (source: ArrayBufferLike, offset?: number, length?: number): Buffer;
  prototype: Buffer;
};

/** A Buffer that shares the memory of `source`. */
export function bufferOver(source: ArrayBufferLike | ArrayBufferView): Buffer {
  return ArrayBuffer.isView(source)
    ? new RawBuffer(source.buffer, source.byteOffset, source.byteLength)
    : new RawBuffer(source);
}

/** A plain view of part of `bytes`, without `subarray`'s look-up of a constructor. */
export function rangeOf(bytes: Uint8Array, start: number, end: number): Uint8Array {
  if (start === 0 && end === bytes.length) return bytes;
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
}

/** V8 keeps arrays up to this size inside its heap, which is cheaper than any allocation. */
const IN_HEAP = 64;

/** With memory of its own, whose contents are arbitrary. */
export function allocateAlone(size: number): Buffer {
  return size <= IN_HEAP ? new RawBuffer(size) : new RawBuffer(memory.allocate(size));
}

const pools = new WeakSet<object>();

/** Many Buffers share a pool, so it must never be transferred. */
export const isPoolMemory = (value: object) => pools.has(value);

/** Small Buffers are cut from one block. `size` is `Buffer.poolSize`. */
export const pool = {
  settings: { poolSize: 64 * 1024 },
  bytes: undefined as unknown as Uint8Array,
  memory: undefined as unknown as ArrayBuffer,
  used: 0,
  size: 0,
};

/** Makes room for `size` bytes at `pool.used`. False if they belong in memory of their own. */
export function reserve(size: number): boolean {
  if (size >= pool.settings.poolSize >>> 1) return false;
  if (size <= pool.size - pool.used && pool.size > 0) return true;
  if (pool.size === 0 && !memory.mayPool()) return false;
  pool.memory = memory.allocate(pool.settings.poolSize >>> 0);
  memory.forbidDetaching(pool.memory);
  pools.add(pool.memory);
  pool.bytes = new Uint8Array(pool.memory);
  pool.size = pool.bytes.length;
  pool.used = 0;
  return true;
}

/** Takes bytes that `reserve` made room for. Each Buffer starts at a multiple of eight. */
export function take(size: number): Buffer {
  const buffer = new RawBuffer(pool.memory, pool.used, size);
  pool.used = (pool.used + size + 7) & ~7;
  return buffer;
}

/** From the pool if it is small. The contents are arbitrary. */
export function allocate(size: number): Buffer {
  return size > 0 && reserve(size) ? take(size) : allocateAlone(size);
}

/** With memory of its own, at an address that is a multiple of `alignment`. */
export function allocateAligned(size: number, alignment: number): Buffer {
  const block = memory.allocate(size + alignment - 1);
  return new RawBuffer(block, memory.padding(block, alignment), size);
}
