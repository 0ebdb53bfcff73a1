// `readFile`, `writeFile` and `appendFile`.
import { loadPublic } from '../../boot.ts';
import { RawBuffer } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { validateView } from '../buffer/checks.ts';
import { findCodec, utf8 } from '../buffer/codecs.ts';
import { codedError, invalidArgType, invalidArgValue, throwIfAborted } from '../errors.ts';
import { errnoName, fileError } from '../system-error.ts';
import { type Signal, validateBoolean } from '../validate.ts';
import {
  isDescriptor,
  type Options,
  type Path,
  toDescriptor,
  toFlags,
  toOptions,
  toPath,
} from './arguments.ts';
import { fstat } from './attributes.ts';
import { fsync, notWritable, open, read, withOpen, writeRange } from './descriptors.ts';
import { wholeFile as native } from './native.ts';
import { Call, type Native, type Steps, step, type Task } from './task.ts';

type Contents = string | Buffer;
type Failure = [errno: number, syscall: string, size: number];

function readError([errno, syscall, size]: Failure, path: Path | undefined): Error {
  if (errnoName(errno) !== 'EFBIG') return fileError(errno, syscall, path?.toString());
  return codedError(
    RangeError,
    'ERR_FS_FILE_TOO_LARGE',
    `File size (${size}) is greater than 2 GiB`,
  );
}

const decode = (bytes: Buffer, encoding: Options['encoding']) =>
  encoding ? bytes.toString(encoding) : bytes;

function* abortableRead(call: Call<Contents>, flag: Uint8Array, signal: Signal): Steps<Contents> {
  throwIfAborted(signal);
  const abort = () => Atomics.store(flag, 0, 1);
  signal.addEventListener?.('abort', abort);
  try {
    return yield* step(call);
  } finally {
    signal.removeEventListener?.('abort', abort);
    throwIfAborted(signal);
  }
}

/** `buffer` is the memory to use, or a function that provides it for a size. */
function* readInto(fd: number, { buffer, encoding, signal }: Options): Steps<Contents> {
  throwIfAborted(signal);
  const stats = yield* step(fstat(fd));
  const size = stats.isFile() ? stats.size : 0;
  const view: unknown = typeof buffer === 'function' ? buffer(size) : buffer;
  validateView(view, 'options.buffer');
  const room = view.byteLength;
  const tooSmall = (reason: string) => invalidArgValue('options.buffer.byteLength', room, reason);
  if (room < size) throw tooSmall(`is smaller than the file size of ${size} bytes`);
  let filled = 0;
  for (let count = -1; count !== 0 && filled < (size || room); filled += count) {
    throwIfAborted(signal);
    count = yield* step(read(fd, view, filled, Math.min((size || room) - filled, 2 ** 30)));
  }
  if (size === 0 && filled === room && (yield* step(read(fd, Buffer.alloc(1)))) > 0) {
    throw tooSmall('is too small to contain the entire file');
  }
  return decode(new RawBuffer(view.buffer, view.byteOffset, filled), encoding);
}

export function readFile(file: unknown, settings?: unknown): Task<Contents> {
  const options = toOptions(settings);
  const { encoding, signal, buffer } = options;
  const path = isDescriptor(file) ? undefined : toPath(file);
  const flagsOrFd = path === undefined ? toDescriptor(file) : toFlags(options.flag);
  if (buffer !== undefined) {
    if (typeof buffer !== 'function' && !ArrayBuffer.isView(buffer)) {
      throw invalidArgType(
        'options.buffer',
        ['Buffer', 'TypedArray', 'DataView', 'function'],
        buffer,
      );
    }
    if (path === undefined) return readInto(flagsOrFd, options);
    return withOpen(open(path, flagsOrFd), (fd) => readInto(fd, options));
  }
  const asText = Boolean(encoding) && findCodec(encoding) === utf8;
  const abortFlag = signal && new Uint8Array(1);
  const call = new Call('read', native.readFile, path, flagsOrFd, asText, abortFlag).giving(
    (result: string | ArrayBuffer | Failure | Error) => {
      if (typeof result === 'string') return result;
      if (Array.isArray(result)) throw readError(result, path);
      if (result instanceof Error) throw result;
      return decode(new RawBuffer(result), encoding);
    },
  );
  return signal ? abortableRead(call, abortFlag!, signal) : call;
}

function toBytes(data: unknown, encoding: Options['encoding']): ArrayBufferView {
  if (ArrayBuffer.isView(data)) return data;
  if (typeof data !== 'string') throw notWritable('data', data);
  return Buffer.from(data, encoding || 'utf8');
}

function* writeAll(fd: number, bytes: ArrayBufferView, signal: Signal | undefined): Steps {
  // Smaller writes let an abort take effect.
  const most = signal ? 512 * 1024 : Number.POSITIVE_INFINITY;
  for (let offset = 0; offset < bytes.byteLength; ) {
    throwIfAborted(signal);
    offset += (yield writeRange(
      fd,
      bytes,
      offset,
      Math.min(bytes.byteLength - offset, most),
    )) as number;
  }
}

type Chunks = Iterable<unknown> & Partial<AsyncIterable<unknown>>;

async function* awaited(chunks: Chunks): AsyncGenerator<unknown, void> {
  for await (const chunk of chunks) yield chunk;
}

function* writeChunks(fd: number, chunks: Chunks, { encoding, signal }: Options): Steps {
  const iterator = awaited(chunks);
  try {
    for (;;) {
      const { done, value } = yield* step(iterator.next());
      if (done) return;
      throwIfAborted(signal);
      yield writeAll(
        fd,
        ArrayBuffer.isView(value) ? value : Buffer.from(value as string, encoding || 'utf8'),
        signal,
      );
    }
  } finally {
    yield iterator.return();
  }
}

function isChunks(data: unknown): data is Chunks {
  if (typeof data !== 'object' || data === null || ArrayBuffer.isView(data)) return false;
  return Symbol.iterator in data || Symbol.asyncIterator in data;
}

/** Programs watch or replace `fs.fsync`, and expect `flush` to go through it. */
function publicFsync(fd: number): Call {
  const fs = loadPublic('fs') as Record<'fsync' | 'fsyncSync', Callback>;
  const start: Native = (done) => (done ? fs.fsync(fd, done) : void fs.fsyncSync(fd));
  return new Call('fsync', start).giving((error) => {
    if (error) throw error;
  });
}

function* afterAbortCheck(task: Task, signal: Signal): Steps {
  throwIfAborted(signal);
  yield task;
}

// Not inside `writer`: V8 makes a prototype and a map, in its old space, for each generator function.
function* writeContents(
  fd: number,
  contents: ArrayBufferView | Chunks,
  options: Options,
  sync?: (fd: number) => Task,
): Steps {
  throwIfAborted(options.signal);
  if (ArrayBuffer.isView(contents)) yield* writeAll(fd, contents, options.signal);
  else yield* writeChunks(fd, contents, options);
  if (sync) yield sync(fd);
}

const writer =
  (defaultFlag: string, takesChunks: boolean) =>
  (file: unknown, data: unknown, settings?: unknown): Task => {
    const options = toOptions(settings);
    const { signal } = options;
    const flush = options.flush ?? false;
    validateBoolean(flush, 'options.flush');
    const contents = takesChunks && isChunks(data) ? data : toBytes(data, options.encoding);
    const sync = flush ? (takesChunks ? fsync : publicFsync) : undefined;
    const fill = (fd: number) => writeContents(fd, contents, options, sync);
    const task = isDescriptor(file)
      ? fill(toDescriptor(file))
      : withOpen(open(file, options.flag || defaultFlag, options.mode), fill);
    return signal ? afterAbortCheck(task, signal) : task;
  };

export const writeFile = writer('w', false);
export const appendFile = writer('a', false);
/** The promise API also takes iterables and streams. */
export const writeFileFromAny = writer('w', true);
export const appendFileFromAny = writer('a', true);
