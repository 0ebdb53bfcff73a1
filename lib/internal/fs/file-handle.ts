// `FileHandle`: an open file for the promise API.
import { loadPublic } from '../../boot.ts';
import { invalidState } from '../errors.ts';
import { EventEmitter } from '../events/emitter.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateBoolean, validateObject } from '../validate.ts';
import type { Options } from './arguments.ts';
import { fchmod, fchown, fstat, futimes } from './attributes.ts';
import {
  close,
  fdatasync,
  fsync,
  ftruncate,
  read,
  readArguments,
  readv,
  write,
  writev,
} from './descriptors.ts';
import { descriptors as native } from './native.ts';
import { runAsPromise, type Task } from './task.ts';
import { readFile, writeFileFromAny } from './whole-file.ts';

const streams = () => load<typeof import('./streams.ts')>('./streams.ts');

export class FileHandle extends EventEmitter {
  #fd: number;
  readonly #owner: Handle<'DescriptorOwner'>;
  /** Closing waits for these, so that none of them reaches a reused descriptor. */
  #running = 0;
  #whenIdle: (() => void) | undefined;
  #closing: Promise<void> | undefined;
  #locked = false;
  #lent = false;
  #transferred = false;

  constructor(fd: number) {
    super();
    this.#fd = fd;
    this.#owner = native.own(fd);
  }

  /** Runs an operation on the descriptor of `handle`. */
  static async use<T>(
    handle: FileHandle,
    syscall: string,
    operation: (fd: number) => Task<T>,
  ): Promise<T> {
    if (handle.#fd === -1) {
      const message = handle.#transferred ? 'The FileHandle has been transferred' : 'file closed';
      throw Object.assign(new Error(message), { code: 'EBADF', syscall });
    }
    const task = operation(handle.#fd);
    handle.#running++;
    try {
      return await runAsPromise(task);
    } finally {
      if (--handle.#running === 0) handle.#whenIdle?.();
    }
  }

  /** To a stream, which keeps it from being transferred. */
  static lend(handle: FileHandle): void {
    handle.#lent = true;
  }

  static isIdle(handle: FileHandle): boolean {
    return (
      handle.#fd !== -1 &&
      handle.#running === 0 &&
      !handle.#closing &&
      !handle.#locked &&
      !handle.#lent
    );
  }

  /** Takes the descriptor of an idle handle, for another thread. */
  static giveUp(handle: FileHandle): number {
    const fd = handle.#fd;
    native.disown(handle.#owner);
    handle.#fd = -1;
    handle.#closing = Promise.resolve();
    handle.#transferred = true;
    return fd;
  }

  get fd(): number {
    return this.#fd;
  }

  /** Bound, since programs pass it on as a callback. */
  close = (): Promise<void> => {
    if (this.#closing) return this.#closing;
    this.#closing = new Promise((resolve) => {
      this.#whenIdle = () => {
        native.disown(this.#owner);
        resolve(runAsPromise(close(this.#fd)));
        this.#fd = -1;
      };
      if (this.#running === 0) this.#whenIdle();
    });
    const closing = this.#closing;
    const forget = () => {
      this.#closing = Promise.resolve();
    };
    this.emit('close');
    return closing.finally(forget);
  };

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  chmod(mode: unknown) {
    return use(this, 'fchmod', (fd) => fchmod(fd, mode));
  }

  chown(uid: unknown, gid: unknown) {
    return use(this, 'fchown', (fd) => fchown(fd, uid, gid));
  }

  utimes(atime: unknown, mtime: unknown) {
    return use(this, 'futimes', (fd) => futimes(fd, atime, mtime));
  }

  stat(options?: object) {
    return use(this, 'fstat', (fd) => fstat(fd, options));
  }

  truncate(length?: unknown) {
    return use(this, 'ftruncate', (fd) => ftruncate(fd, length));
  }

  sync() {
    return use(this, 'fsync', fsync);
  }

  datasync() {
    return use(this, 'fdatasync', fdatasync);
  }

  readFile(options?: unknown) {
    return use(this, 'readFile', (fd) => readFile(fd, options));
  }

  writeFile(data: unknown, options?: unknown) {
    return use(this, 'writeFile', (fd) => writeFileFromAny(fd, data, options));
  }

  appendFile(data: unknown, options?: unknown) {
    return use(this, 'writeFile', (fd) => writeFileFromAny(fd, data, options));
  }

  async read(...args: unknown[]) {
    if (args[0] === null) args = [];
    const [buffer, offset, length, position] = readArguments(
      typeof args[1] === 'number' ? [...args, undefined] : args,
    );
    const bytesRead = await use(this, 'read', (fd) =>
      read(fd, buffer, offset, length ?? undefined, position),
    );
    return { __proto__: null, bytesRead, buffer };
  }

  async readv(buffers: unknown, position?: unknown) {
    const bytesRead = await use(this, 'readv', (fd) => readv(fd, buffers, position));
    return { __proto__: null, bytesRead, buffers };
  }

  async write(buffer: unknown, offset?: unknown, length?: unknown, position?: unknown) {
    const bytesWritten = await use(this, 'write', (fd) =>
      write(fd, buffer, offset, length, position),
    );
    return { __proto__: null, bytesWritten, buffer };
  }

  async writev(buffers: unknown, position?: unknown) {
    const bytesWritten = await use(this, 'writev', (fd) => writev(fd, buffers, position));
    return { __proto__: null, bytesWritten, buffers };
  }

  createReadStream(options?: object) {
    return new (streams().ReadStream)(undefined, { ...options, fd: this });
  }

  createWriteStream(options?: object) {
    return new (streams().WriteStream)(undefined, { ...options, fd: this });
  }

  readLines(options?: object) {
    const { createInterface } = loadPublic('readline') as { createInterface: Callback };
    return createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  readableWebStream(options: unknown = {}) {
    if (this.#fd === -1) throw invalidState('The FileHandle is closed');
    if (this.#closing) throw invalidState('The FileHandle is closing');
    if (this.#locked) throw invalidState('The FileHandle is locked');
    validateObject(options, 'options');
    const { autoClose = false, type = 'bytes' } = options as Options;
    validateBoolean(autoClose, 'options.autoClose');
    if (type !== 'bytes') {
      emitWarning(
        'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.',
        'ExperimentalWarning',
      );
    }
    this.#locked = true;
    return load<typeof import('./web-stream.ts')>('./web-stream.ts').streamOf(this, autoClose);
  }
}

const { use } = FileHandle;
