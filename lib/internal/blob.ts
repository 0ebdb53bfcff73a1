// `Blob` and `File`. A blob is a list of byte ranges that nothing changes, so slices share them.
import { Buffer } from './buffer/buffer.ts';
import { MAX_LENGTH } from './buffer/checks.ts';
import { clock } from './clock.ts';
import { TextDecoder } from './encoding/text-decoder.ts';
import { codedError, invalidArgType, invalidArgValue, invalidThis, missingArgs } from './errors.ts';
import { isAnyArrayBuffer } from './util/types.ts';
import { defineInterface } from './web-interface.ts';
import type { ReadableStream } from './web-streams/core.ts';

interface BlobOptions {
  type?: string;
  endings?: string;
  lastModified?: number;
}

/** The most that `stream` gives at once, since each chunk is a copy. */
const STREAM_CHUNK = 64 * 1024;

/** What the runtime needs of a blob, such as to clone it. */
export const blobs = {} as {
  is(value: unknown): value is Blob;
  /** A copy. */
  bytes(blob: Blob): Uint8Array<ArrayBuffer>;
};

function checked(blob: Blob): Blob {
  if (!blobs.is(blob)) throw invalidThis('Blob');
  return blob;
}

function toType(given: unknown): string {
  const type = `${given}`;
  return /[^ -~]/.test(type) ? '' : type.toLowerCase();
}

function copyOf(part: unknown, endings: string): Uint8Array {
  if (ArrayBuffer.isView(part)) {
    return new Uint8Array(part.buffer, part.byteOffset, part.byteLength).slice();
  }
  if (isAnyArrayBuffer(part)) return new Uint8Array(part as ArrayBuffer).slice();
  const text = `${part}`;
  return new Uint8Array(Buffer.from(endings === 'native' ? text.replace(/\r\n?/g, '\n') : text));
}

/** An index that counts from the end if it is negative. A half rounds to the even side. */
function toOffset(given: number, size: number): number {
  const number = +given || 0;
  const index = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
}

export class Blob {
  #ranges: Uint8Array[] = [];
  #size = 0;
  #type: string;

  static {
    blobs.is = (value): value is Blob =>
      typeof value === 'object' && value !== null && #size in value;
    blobs.bytes = (blob) => {
      const bytes = new Uint8Array(checked(blob).#size);
      let offset = 0;
      for (const range of blob.#ranges) {
        bytes.set(range, offset);
        offset += range.length;
      }
      return bytes;
    };
  }

  constructor(parts: Iterable<unknown> = [], options: BlobOptions | undefined = undefined) {
    if (typeof parts !== 'object' || typeof parts?.[Symbol.iterator] !== 'function') {
      throw invalidArgType('sources', 'a sequence', parts);
    }
    const given = [...parts];
    if (options != null && typeof options !== 'object' && typeof options !== 'function') {
      throw invalidArgType('options', 'a dictionary', options);
    }
    const { endings = 'transparent', type = '' } = options ?? {};
    const style = `${endings}`;
    if (style !== 'transparent' && style !== 'native')
      throw invalidArgValue('options.endings', style);
    for (const part of given) {
      for (const range of blobs.is(part) ? part.#ranges : [copyOf(part, style)]) this.#add(range);
    }
    if (this.#size > MAX_LENGTH) {
      const message = `Cannot create a Buffer larger than ${MAX_LENGTH} bytes`;
      throw codedError(RangeError, 'ERR_BUFFER_TOO_LARGE', message);
    }
    this.#type = toType(type);
  }

  #add(range: Uint8Array): void {
    if (range.length > 0) this.#ranges.push(range);
    this.#size += range.length;
  }

  get size(): number {
    return checked(this).#size;
  }

  get type(): string {
    return checked(this).#type;
  }

  slice(start = 0, end = checked(this).#size, type = ''): Blob {
    let from = toOffset(start, checked(this).#size);
    let to = toOffset(end, this.#size);
    const slice = new Blob([], { type });
    for (const range of this.#ranges) {
      if (to <= 0) break;
      if (from < range.length) slice.#add(range.subarray(Math.max(from, 0), to));
      from -= range.length;
      to -= range.length;
    }
    return slice;
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return blobs.bytes(this).buffer;
  }

  async bytes(): Promise<Uint8Array> {
    return blobs.bytes(this);
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(blobs.bytes(this));
  }

  stream(): ReadableStream<Uint8Array> {
    const chunks = chunksOf(checked(this).#ranges);
    const web = load<typeof import('./web-streams/core.ts')>('./web-streams/core.ts');
    return new web.ReadableStream({
      type: 'bytes',
      pull(controller) {
        const { value, done } = chunks.next();
        if (!done) return controller.enqueue(value);
        controller.close();
        controller.byobRequest?.respond(0);
      },
    });
  }
}

function* chunksOf(ranges: Uint8Array[]) {
  for (const range of ranges) {
    for (let at = 0; at < range.length; at += STREAM_CHUNK)
      yield range.slice(at, at + STREAM_CHUNK);
  }
}

export class File extends Blob {
  #name: string;
  #lastModified: number;

  constructor(
    parts: Iterable<unknown>,
    name: string,
    options: BlobOptions | undefined = undefined,
  ) {
    if (arguments.length < 2) throw missingArgs('fileBits', 'fileName');
    super(parts, options);
    const { lastModified = Math.floor(clock.origin() + clock.peek()) } = options ?? {};
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = +lastModified || 0;
  }

  get name(): string {
    if (!(#name in Object(this))) throw invalidThis('File');
    return this.#name;
  }

  get lastModified(): number {
    if (!(#name in Object(this))) throw invalidThis('File');
    return this.#lastModified;
  }
}

defineInterface(Blob, ['size', 'type']);
defineInterface(File, ['size', 'type', 'name', 'lastModified']);
