// The shapes of Node's streams, for the modules that extend them.
import type { EmitterOptions, EventEmitter } from '../events/emitter.ts';
import type { Signal } from '../validate.ts';
import type { Chunk } from './chunks.ts';
import type { ReadableState, WritableState } from './state.ts';

export type { Chunk };
// biome-ignore lint/suspicious/noExplicitAny: a program can fail with any value.
export type WriteCallback = (error?: any) => void;
type TransformCallback = (error?: unknown, chunk?: Chunk) => void;

export interface StreamOptions extends EmitterOptions {
  highWaterMark?: number | null;
  objectMode?: boolean;
  defaultEncoding?: string;
  emitClose?: boolean;
  autoDestroy?: boolean;
  signal?: Signal;
  construct?(callback: WriteCallback): void;
  destroy?(error: Error | null, callback: WriteCallback): void;
}

export interface ReadableOptions extends StreamOptions {
  encoding?: string | null;
  read?(size: number): void;
}

export interface WritableOptions extends StreamOptions {
  decodeStrings?: boolean;
  write?(chunk: Chunk, encoding: string, callback: WriteCallback): void;
  writev?(chunks: { chunk: Chunk; encoding: string }[], callback: WriteCallback): void;
  final?(callback: WriteCallback): void;
}

export interface DuplexOptions extends ReadableOptions, WritableOptions {
  allowHalfOpen?: boolean;
  readable?: boolean;
  writable?: boolean;
  readableObjectMode?: boolean;
  writableObjectMode?: boolean;
  readableHighWaterMark?: number | null;
  writableHighWaterMark?: number | null;
}

export interface TransformOptions extends DuplexOptions {
  transform?(chunk: Chunk, encoding: string, callback: TransformCallback): void;
  flush?(callback: TransformCallback): void;
}

/** What `pipe` needs of its other end. */
export interface Destination extends EventEmitter {
  write(chunk: Chunk): unknown;
  end(): unknown;
  readonly writableNeedDrain?: boolean;
}

export interface Stream extends EventEmitter {
  pipe<To extends Destination>(destination: To, options?: { end?: boolean }): To;
}

/** What the two sides have in common. */
export interface Destroyable extends Stream {
  _readableState?: ReadableState;
  _writableState?: WritableState;
  destroyed: boolean;
  readonly closed: boolean;
  readonly errored: unknown;
  destroy(error?: unknown, callback?: WriteCallback): this;
  _construct?(callback: WriteCallback): void;
  _destroy(error: Error | null, callback: WriteCallback): void;
  /** Makes a destroyed stream usable again, as a socket that reconnects needs. */
  _undestroy(): void;
  [Symbol.asyncDispose](): Promise<void>;
}

interface ReadableSide {
  readable: boolean;
  readableFlowing: boolean | null;
  readonly readableAborted: boolean;
  readonly readableBuffer: Chunk[];
  readonly readableDidRead: boolean;
  readonly readableEncoding: string | null;
  readonly readableEnded: boolean;
  readonly readableHighWaterMark: number;
  readonly readableLength: number;
  readonly readableObjectMode: boolean;
  _read(size: number): void;
  read(size?: number): Chunk;
  push(chunk: Chunk, encoding?: string): boolean;
  unshift(chunk: Chunk, encoding?: string): boolean;
  setEncoding(encoding: string): this;
  pause(): this;
  resume(): this;
  isPaused(): boolean;
  unpipe(destination?: Destination): this;
  wrap(source: EventEmitter): this;
  compose(stream: unknown, options?: { signal?: Signal }): Duplex;
  iterator(options?: { destroyOnReturn?: boolean }): AsyncIterableIterator<Chunk>;
  [Symbol.asyncIterator](): AsyncIterableIterator<Chunk>;
}

interface WritableSide {
  writable: boolean;
  readonly writableAborted: boolean;
  readonly writableBuffer: unknown[];
  readonly writableCorked: number;
  readonly writableEnded: boolean;
  readonly writableFinished: boolean;
  readonly writableHighWaterMark: number;
  readonly writableLength: number;
  readonly writableNeedDrain: boolean;
  readonly writableObjectMode: boolean;
  _write(chunk: Chunk, encoding: string, callback: WriteCallback): void;
  _writev?(chunks: { chunk: Chunk; encoding: string }[], callback: WriteCallback): void;
  _final?(callback: WriteCallback): void;
  write(chunk: Chunk, encoding?: string | WriteCallback | null, callback?: WriteCallback): boolean;
  end(chunk?: Chunk, encoding?: string | WriteCallback | null, callback?: WriteCallback): this;
  cork(): void;
  uncork(): void;
  setDefaultEncoding(encoding: string): this;
}

export interface Readable extends Destroyable, ReadableSide {
  _readableState: ReadableState;
}

export interface Writable extends Destroyable, WritableSide {
  _writableState: WritableState;
}

export interface Duplex extends Destroyable, ReadableSide, WritableSide {
  _readableState: ReadableState;
  _writableState: WritableState;
  allowHalfOpen: boolean;
}

export interface Transform extends Duplex {
  _transform(chunk: Chunk, encoding: string, callback: TransformCallback): void;
  _flush?(callback: TransformCallback): void;
}

/**
 * Whatever a program passes as a stream: one of ours, an older package's, an HTTP message, a child
 * process or a web stream. Code that takes one asks what it can do.
 */
// biome-ignore lint/suspicious/noExplicitAny: as said.
export type AnyStream = any;
