// The state of each side of a stream. Packages read `_readableState` and `_writableState`, so the
// bits of `flags` are there under Node's names too.
import { invalidArgValue } from '../errors.ts';
import { Queue } from '../queue.ts';
import { validateInteger } from '../validate.ts';
import { type Chunk, checkedEncoding } from './chunks.ts';
import * as Flag from './flags.ts';
import type { Destination, DuplexOptions, Readable, Writable, WriteCallback } from './types.ts';

const { AUTO_DESTROY, CONSTRUCTED, DECODE_STRINGS, EMIT_CLOSE, OBJECT_MODE, SYNC } = Flag;
const defaultMarks = { bytes: 64 * 1024, objects: 16 };

export function getDefaultHighWaterMark(objectMode?: boolean): number {
  return objectMode ? defaultMarks.objects : defaultMarks.bytes;
}

export function setDefaultHighWaterMark(objectMode: boolean, value: number): void {
  validateInteger(value, 'value', 0);
  defaultMarks[objectMode ? 'objects' : 'bytes'] = value;
}

function checkedMark(value: unknown, name: string): number {
  if (Number.isInteger(value) && (value as number) >= 0) return value as number;
  throw invalidArgValue(`options.${name}`, value);
}

function markFrom(options: DuplexOptions, flags: number, ofSide: unknown, name: string): number {
  if (options.highWaterMark != null) return checkedMark(options.highWaterMark, 'highWaterMark');
  if (ofSide != null) return checkedMark(ofSide, name);
  return getDefaultHighWaterMark((flags & OBJECT_MODE) !== 0);
}

function flagsFrom(options: DuplexOptions, sideHasObjects: unknown): number {
  return (
    SYNC |
    CONSTRUCTED |
    (options.objectMode || sideHasObjects ? OBJECT_MODE : 0) |
    (options.emitClose === false ? 0 : EMIT_CLOSE) |
    (options.autoDestroy === false ? 0 : AUTO_DESTROY)
  );
}

const encodingFrom = ({ defaultEncoding }: DuplexOptions) =>
  defaultEncoding == null ? 'utf8' : checkedEncoding(defaultEncoding);

/** One shape for every absent set of options. */
export const NO_OPTIONS: DuplexOptions = Object.freeze({});
const NO_PIPES = Object.freeze([]) as readonly Destination[];

export interface Decoder {
  encoding: string;
  write(bytes: Uint8Array | string): string;
  end(): string;
}

export function createDecoder(encoding: string): Decoder {
  const module = load<{ default: { StringDecoder: new (encoding: string) => Decoder } }>(
    '../../node/string_decoder.ts',
  );
  return new module.default.StringDecoder(encoding);
}

const SHARED_BITS = {
  objectMode: OBJECT_MODE,
  autoDestroy: AUTO_DESTROY,
  emitClose: EMIT_CLOSE,
  constructed: CONSTRUCTED,
  sync: SYNC,
  ended: Flag.ENDED,
  errorEmitted: Flag.ERROR_EMITTED,
  destroyed: Flag.DESTROYED,
  closed: Flag.CLOSED,
  closeEmitted: Flag.CLOSE_EMITTED,
};

const READABLE_BITS = {
  ...SHARED_BITS,
  endEmitted: Flag.END_EMITTED,
  reading: Flag.READING,
  needReadable: Flag.NEED_READABLE,
  emittedReadable: Flag.EMITTED_READABLE,
  readableListening: Flag.READABLE_LISTENING,
  resumeScheduled: Flag.RESUME_SCHEDULED,
  multiAwaitDrain: Flag.MULTI_AWAIT_DRAIN,
  readingMore: Flag.READING_MORE,
  dataEmitted: Flag.DATA_EMITTED,
};

const WRITABLE_BITS = {
  ...SHARED_BITS,
  ending: Flag.ENDING,
  finalCalled: Flag.FINAL_CALLED,
  prefinished: Flag.PREFINISHED,
  finished: Flag.FINISHED,
  needDrain: Flag.NEED_DRAIN,
  decodeStrings: DECODE_STRINGS,
  writing: Flag.WRITING,
  bufferProcessing: Flag.FLUSHING,
};

interface Side {
  flags: number;
  highWaterMark: number;
  /** How much is buffered, in bytes, characters or objects. */
  length: number;
  defaultEncoding: string;
  failure: unknown;
  /** The first error, or null. */
  errored: unknown;
}

export interface ReadableState extends Side, Record<keyof typeof READABLE_BITS, boolean> {
  chunks: Queue<Chunk> | null;
  decoder: Decoder | null;
  encoding: string | null;
  /** Replaced, never changed. */
  pipes: readonly Destination[];
  awaitDrainWriters: Destination | Set<Destination> | null;
  readable: boolean | undefined;
  flowing: boolean | null;
  paused: boolean | null;
}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: set here, or accessors defined below.
export class ReadableState {
  #stream: Readable;

  constructor(given: DuplexOptions | undefined, stream: Readable, isDuplex = false) {
    const options = given ?? NO_OPTIONS;
    const flags = flagsFrom(options, isDuplex && options.readableObjectMode);
    const mark = isDuplex ? options.readableHighWaterMark : null;
    this.#stream = stream;
    this.flags = flags;
    this.highWaterMark = markFrom(options, flags, mark, 'readableHighWaterMark');
    this.length = 0;
    this.defaultEncoding = encodingFrom(options);
    this.failure = null;
    this.chunks = null;
    this.decoder = options.encoding ? createDecoder(options.encoding) : null;
    this.encoding = options.encoding || null;
    this.pipes = NO_PIPES;
    this.awaitDrainWriters = null;
  }

  get stream(): Readable {
    return this.#stream;
  }

  get buffer(): Chunk[] {
    return this.chunks?.toArray() ?? [];
  }

  get pipesCount(): number {
    return this.pipes.length;
  }

  queue(): Queue<Chunk> {
    this.chunks ??= new Queue();
    return this.chunks;
  }
}

export interface PendingWrite {
  chunk: Chunk;
  encoding: string;
  callback: WriteCallback;
}

export interface WritableState extends Side, Record<keyof typeof WRITABLE_BITS, boolean> {
  corked: number;
  /** The size and the callback of the write in progress. */
  writelen: number;
  writecb: WriteCallback | null;
  /** How many callbacks must run before the stream can finish. */
  pendingcb: number;
  /** What `_write` calls back. */
  onwrite: WriteCallback | null;
  backlog: Queue<PendingWrite> | null;
  /** Writes that completed at once and share a callback, which a tick will call for each. */
  report: { callback: WriteCallback; count: number } | null;
  endCallbacks: WriteCallback[] | null;
  writable: boolean | undefined;
}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: set here, or accessors defined below.
export class WritableState {
  #stream: Writable;

  constructor(given: DuplexOptions | undefined, stream: Writable, isDuplex = false) {
    const options = given ?? NO_OPTIONS;
    const flags = flagsFrom(options, isDuplex && options.writableObjectMode);
    const mark = isDuplex ? options.writableHighWaterMark : null;
    this.#stream = stream;
    this.flags = options.decodeStrings === false ? flags : flags | DECODE_STRINGS;
    this.highWaterMark = markFrom(options, flags, mark, 'writableHighWaterMark');
    this.length = 0;
    this.defaultEncoding = encodingFrom(options);
    this.failure = null;
    this.corked = 0;
    this.writelen = 0;
    this.writecb = null;
    this.pendingcb = 0;
    this.onwrite = null;
    this.backlog = null;
    this.report = null;
    this.endCallbacks = null;
  }

  get stream(): Writable {
    return this.#stream;
  }

  get buffered(): PendingWrite[] {
    return this.getBuffer();
  }

  get bufferedRequestCount(): number {
    return this.backlog?.length ?? 0;
  }

  getBuffer(): PendingWrite[] {
    return this.backlog?.toArray() ?? [];
  }
}

function defineAccessor<Value>(
  prototype: Side,
  name: string,
  get: (this: Side) => Value,
  set: (this: Side, value: Value) => void,
): void {
  Object.defineProperty(prototype, name, { get, set, configurable: true });
}

/** A property that is true with the bit `yes`, false with the bit `no`, and otherwise `neither`. */
function defineChoice(prototype: Side, name: string, yes: number, no: number, neither: unknown) {
  defineAccessor(
    prototype,
    name,
    function () {
      return this.flags & (yes | no) ? (this.flags & yes) !== 0 : neither;
    },
    function (value) {
      const bit = value ? yes : value == null ? 0 : no;
      this.flags = (this.flags & ~(yes | no)) | bit;
    },
  );
}

for (const [{ prototype }, bits, side] of [
  [ReadableState, READABLE_BITS, 'readable'],
  [WritableState, WRITABLE_BITS, 'writable'],
] as const) {
  for (const [name, bit] of Object.entries(bits)) defineChoice(prototype, name, bit, 0, false);
  defineChoice(prototype, side, Flag.SWITCHED_ON, Flag.SWITCHED_OFF, undefined);
  defineAccessor(
    prototype,
    'errored',
    function () {
      return this.failure;
    },
    function (error) {
      this.failure = error || null;
      this.flags = error ? this.flags | Flag.ERRORED : this.flags & ~Flag.ERRORED;
    },
  );
}
defineChoice(ReadableState.prototype, 'flowing', Flag.FLOWING, Flag.HELD, null);
defineChoice(ReadableState.prototype, 'paused', Flag.PAUSED, Flag.RESUMED, null);
