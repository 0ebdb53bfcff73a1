// `ReadStream` and `WriteStream`. They call the public `fs` functions, which packages replace.
import { loadPublic } from '../../boot.ts';
import { allocateAlone } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { codedError, invalidArgType, invalidThis, outOfRange } from '../errors.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { notImplemented, streamDestroyed } from '../streams/errors.ts';
import { validateBoolean, validateFunction, validateInteger } from '../validate.ts';
import { type Options, toDescriptor, toOptions, toPath } from './arguments.ts';
import { codeOf } from './errors.ts';
import { FileHandle } from './file-handle.ts';

type Done = (error?: unknown) => void;
type Functions = Record<string, Callback>;

const kFunctions = Symbol('functions');
const kBusy = Symbol('busy');
const kAfterIo = Symbol('afterIo');

interface FileStream extends EventEmitter {
  fd: number | null;
  path?: unknown;
  flags?: unknown;
  mode?: unknown;
  start?: number;
  end: number & Callback;
  pos?: number;
  flush?: boolean;
  bytesRead: number;
  bytesWritten: number;
  autoClose: boolean;
  destroyed: boolean;
  closed: boolean;
  open?: Callback;
  push(chunk: unknown): void;
  destroy(error?: unknown): void;
  setDefaultEncoding(encoding: string): void;
  _readableState?: { autoDestroy: boolean };
  _writableState?: { autoDestroy: boolean };
  [kFunctions]: Functions;
  [kBusy]: boolean;
  /** Set when the stream is destroyed during a read or a write. */
  [kAfterIo]: Done | undefined;
}

const { Readable, Writable, finished } = loadPublic('stream') as Record<string, Callback>;

function functionsOf(handle: FileHandle): Functions {
  const adapt =
    (method: 'read' | 'write' | 'writev' | 'sync' | 'close') =>
    (_fd: number, ...args: unknown[]) => {
      const callback = args.pop() as Callback;
      (handle[method] as (...args: unknown[]) => Promise<Options | undefined>)(...args).then(
        (result) => callback(null, result?.bytesRead ?? result?.bytesWritten, args[0]),
        callback,
      );
    };
  return {
    read: adapt('read'),
    write: adapt('write'),
    writev: adapt('writev'),
    fsync: adapt('sync'),
    close: adapt('close'),
  };
}

/** Returns the options for the stream's base class. */
function setUp(stream: FileStream, path: unknown, settings: unknown, flags: string): Options {
  const options: Options = {};
  const given = toOptions(settings);
  for (const key in given) options[key] = given[key];
  const { fd } = options;
  const functions = (options.fs ?? loadPublic('fs')) as Functions;
  stream[kFunctions] = functions;
  if (fd === undefined || fd === null) {
    validateFunction(functions.open, 'options.fs.open');
    stream.fd = null;
    stream.path = toPath(path);
    stream.flags = options.flags === undefined ? flags : options.flags;
    stream.mode = options.mode === undefined ? 0o666 : options.mode;
  } else if (typeof fd === 'number') {
    stream.fd = toDescriptor(fd);
  } else if (fd instanceof FileHandle) {
    if (options.fs) throw notImplemented('FileHandle with fs');
    stream[kFunctions] = functionsOf(fd);
    FileHandle.lend(fd);
    stream.fd = toDescriptor(fd.fd);
    fd.on('close', () => (stream as unknown as Functions).close());
  } else {
    throw invalidArgType('options.fd', ['number', 'FileHandle'], fd);
  }
  options.autoDestroy = options.autoClose === undefined ? true : options.autoClose;
  if (options.autoDestroy) validateFunction(stream[kFunctions].close, 'options.fs.close');
  if (options.start !== undefined) validateInteger(options.start, 'start', 0);
  stream.start = options.start;
  stream.pos = options.start;
  stream[kBusy] = false;
  stream[kAfterIo] = undefined;
  return options;
}

/** Old programs replace `open`, and report through events. */
function openByOverride(stream: FileStream, done: Done): void {
  const { emit } = stream;
  stream.emit = function (this: FileStream, event: string | symbol, ...args: unknown[]) {
    if (event !== 'open' && event !== 'error') return emit.call(this, event, ...args);
    this.emit = emit;
    done(event === 'error' ? args[0] : undefined);
    return event === 'open' && emit.call(this, event, ...args);
  };
  stream.open!();
}

/** Ends a read or a write. True if the stream was destroyed meanwhile, and has now been closed. */
function endIo(stream: FileStream, error: unknown): boolean {
  stream[kBusy] = false;
  stream[kAfterIo]?.(error);
  return stream.destroyed;
}

function closeFile(stream: FileStream, error: unknown, done: Done): void {
  const { fd, [kFunctions]: functions } = stream;
  if (fd === null) {
    done(error);
    return;
  }
  const close = (failure: unknown) => {
    functions.close(fd, (closing: unknown) => done(closing || failure));
    stream.fd = null;
  };
  if (stream.flush) functions.fsync(fd, (syncing: unknown) => close(error || syncing));
  else close(error);
}

const shared = {
  open() {},

  _construct(done: Done) {
    if (typeof this.fd === 'number') done();
    else if (this.open !== shared.open && typeof this.open === 'function')
      openByOverride(this, done);
    else {
      this[kFunctions].open(this.path, this.flags, this.mode, (error: unknown, fd: number) => {
        if (error) return done(error);
        this.fd = fd;
        done();
        this.emit('open', fd);
        this.emit('ready');
      });
    }
  },

  _destroy(error: unknown, done: Done) {
    if (this[kBusy]) this[kAfterIo] = (failure) => closeFile(this, error || failure, done);
    else closeFile(this, error, done);
  },
} satisfies ThisType<FileStream> & Record<string, unknown>;

function inherit(
  Stream: Callback,
  Base: Callback,
  state: '_readableState' | '_writableState',
  methods: ThisType<FileStream>,
) {
  const stateOf = (stream: FileStream) => {
    if (!stream[state]) throw invalidThis(Stream.name);
    return stream[state];
  };
  Object.setPrototypeOf(Stream, Base);
  Object.assign(Object.setPrototypeOf(Stream.prototype, Base.prototype), shared, methods);
  Object.defineProperties(Stream.prototype, {
    autoClose: {
      get() {
        return stateOf(this).autoDestroy;
      },
      set(value) {
        stateOf(this).autoDestroy = value;
      },
    },
    pending: {
      configurable: true,
      get() {
        return this.fd === null;
      },
    },
  });
  return Stream as unknown as new (
    path: unknown,
    options?: unknown,
  ) => FileStream;
}

// Neither is a class: programs call them without `new`, and inherit with `.apply(this)`.
function ReadStream(this: FileStream, path: unknown, settings: unknown): unknown {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, settings]);
  const options = setUp(this, path, settings, 'r');
  validateFunction(this[kFunctions].read, 'options.fs.read');
  const { end = Infinity } = options;
  if (end !== Infinity) validateInteger(end, 'end', 0);
  if (this.start! > (end as number))
    throw outOfRange('start', `<= "end" (here: ${end})`, this.start);
  this.end = end as FileStream['end'];
  this.bytesRead = 0;
  if (options.highWaterMark === undefined) options.highWaterMark = 64 * 1024;
  Readable.call(this, options);
  return this;
}

const readStream = inherit(ReadStream, Readable, '_readableState', {
  _read(wanted: number) {
    const size = Math.min(wanted, this.end - (this.pos ?? this.bytesRead) + 1);
    if (size <= 0) {
      this.push(null);
      return;
    }
    this[kBusy] = true;
    this[kFunctions].read(
      this.fd,
      allocateAlone(size),
      0,
      size,
      this.pos,
      (error: unknown, count: number, buffer: Buffer) => {
        if (endIo(this, error)) return;
        if (error) return this.autoClose ? this.destroy(error) : this.emit('error', error);
        if (!(count > 0)) return this.push(null);
        if (this.pos !== undefined) this.pos += count;
        this.bytesRead += count;
        if (count === buffer.length) return this.push(buffer);
        // A copy, so that a short chunk neither holds a large block nor exposes its stale bytes.
        const chunk = allocateAlone(count);
        buffer.copy(chunk, 0, 0, count);
        this.push(chunk);
      },
    );
  },

  close(callback?: unknown) {
    if (typeof callback === 'function') finished(this, callback);
    this.destroy();
  },
});

function WriteStream(this: FileStream, path: unknown, settings: unknown): unknown {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, settings]);
  const options = setUp(this, path, settings, 'w');
  const { write, writev, fsync } = this[kFunctions];
  if (write || !writev) validateFunction(write, 'options.fs.write');
  if (writev) validateFunction(writev, 'options.fs.writev');
  else Object.assign(this, { _writev: null });
  const flush = options.flush ?? false;
  validateBoolean(flush, 'options.flush');
  if (flush) validateFunction(fsync, 'options.fs.fsync');
  this.flush = flush;
  this.bytesWritten = 0;
  options.decodeStrings = true;
  Writable.call(this, options);
  if (options.encoding) this.setDefaultEncoding(options.encoding);
  return this;
}

/** A file that takes nothing this many times in a row will never take anything. */
const MAX_STALLS = 5;

function writeFully(stream: FileStream, chunks: Buffer[], done: Done, stalls = 0): void {
  const size = chunks.reduce((total, chunk) => total + chunk.length, 0);
  const afterWrite = (failure: unknown, written = 0) => {
    let error = codeOf(failure) === 'EAGAIN' ? undefined : failure;
    const count = failure ? 0 : written;
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    if (stream.destroyed) {
      error ||= streamDestroyed('write');
    } else if (!error && count < size) {
      const rest = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
      if (count > 0 || stalls < MAX_STALLS)
        return writeFully(stream, [rest.subarray(count)], done, count > 0 ? 0 : stalls + 1);
      error = codedError(Error, 'ERR_SYSTEM_ERROR', 'write failed: the file accepts no more bytes');
    }
    const closeNow = stream[kAfterIo];
    stream[kBusy] = false;
    done(error);
    closeNow?.(failure);
  };
  stream[kBusy] = true;
  const functions = stream[kFunctions];
  if (chunks.length === 1 && functions.write)
    functions.write(stream.fd, chunks[0], 0, size, stream.pos, afterWrite);
  else functions.writev(stream.fd, chunks, stream.pos, afterWrite);
}

const writeStream = inherit(WriteStream, Writable, '_writableState', {
  _write(chunk: Buffer, _encoding: string, done: Done) {
    writeFully(this, [chunk], done);
  },

  _writev(entries: { chunk: Buffer }[], done: Done) {
    writeFully(
      this,
      entries.map(({ chunk }) => chunk),
      done,
    );
  },

  close(callback?: Callback) {
    if (callback && this.closed) return nextTick(callback);
    if (callback) this.on('close', callback);
    if (!this.autoClose) this.on('finish', this.destroy);
    this.end();
  },

  destroySoon: Writable.prototype.end,
});

export { readStream as ReadStream, writeStream as WriteStream };
