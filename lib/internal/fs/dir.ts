// `opendir` and `Dir`, which list a folder a few entries at a time.
import { codedError, invalidThis, missingArgs } from '../errors.ts';
import { validateFunction, validateUint32 } from '../validate.ts';
import { type Options, type Path, toOptions, toPath, wantsRawNames } from './arguments.ts';
import { type Dirent, type Entries, listDirents, pathOf, toDirents } from './listing.ts';
import { folders as native } from './native.ts';
import { Call, runAsPromise, runSync, runWithCallback, type Steps, step } from './task.ts';

const closedError = () => codedError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');

export class Dir {
  readonly #handle: Handle<'Folder'>;
  readonly #path: Path;
  readonly #encoding: Options['encoding'];
  readonly #batchSize: number;
  readonly #recursive: boolean;
  /** Read but not yet handed out, the next one last. */
  #ready: Dirent[] = [];
  readonly #subfolders: Path[] = [];
  #closed = false;
  /** Settles when the last asynchronous operation that was asked for has ended. */
  #busy: Promise<void> | undefined;

  constructor(handle: Handle<'Folder'>, path: Path, options: Options = {}) {
    if (handle === undefined || handle === null) throw missingArgs('handle');
    this.#handle = handle;
    this.#path = path;
    this.#encoding = options.encoding;
    this.#batchSize = (options.bufferSize as number | undefined) ?? 32;
    this.#recursive = Boolean(options.recursive);
  }

  get path(): Path {
    if (!(#path in this)) throw invalidThis('Dir');
    return this.#path;
  }

  *#read(): Steps<Dirent | null> {
    if (this.#closed) throw closedError();
    if (this.#ready.length === 0) {
      const raw = wantsRawNames(this.#encoding);
      const call = new Call('readdir', native.readdir, this.#handle, this.#batchSize, raw);
      const entries = yield* step(call.naming(this.#path).giving((result: Entries) => result));
      this.#ready = (yield* toDirents(entries, this.#path, this.#encoding)).reverse();
    }
    while (this.#ready.length === 0 && this.#subfolders.length > 0) {
      this.#ready = (yield* listDirents(this.#subfolders.pop()!, this.#encoding)).reverse();
    }
    const dirent = this.#ready.pop() ?? null;
    if (this.#recursive && dirent?.isDirectory()) this.#subfolders.push(pathOf(dirent));
    return dirent;
  }

  *#close(): Steps {
    if (this.#closed) throw closedError();
    this.#closed = true;
    yield new Call('closedir', native.closedir, this.#handle);
  }

  *#inTurn<T>(steps: Steps<T>): Steps<T> {
    const previous = this.#busy;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#busy = promise;
    try {
      if (previous) yield previous;
      return yield* steps;
    } finally {
      if (this.#busy === promise) this.#busy = undefined;
      resolve();
    }
  }

  #runLater<T>(steps: Steps<T>, callback: unknown): Promise<T> | undefined {
    if (callback === undefined) return runAsPromise(this.#inTurn(steps));
    validateFunction(callback, 'callback');
    runWithCallback(this.#inTurn(steps), callback);
    return undefined;
  }

  #runNow<T>(steps: Steps<T>): T {
    if (this.#closed || !this.#busy) return runSync(steps);
    const message =
      'Cannot do synchronous work on directory handle with concurrent asynchronous operations';
    throw codedError(Error, 'ERR_DIR_CONCURRENT_OPERATION', message);
  }

  read(callback?: Callback) {
    if (this.#closed && callback !== undefined) throw closedError();
    return this.#runLater(this.#read(), callback);
  }

  readSync() {
    return this.#runNow(this.#read());
  }

  close(callback?: Callback) {
    return this.#runLater(this.#close(), callback);
  }

  closeSync() {
    this.#runNow(this.#close());
  }

  async *entries(): AsyncGenerator<Dirent> {
    try {
      for (let dirent = await this.read(); dirent; dirent = await this.read()) yield dirent;
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  [Symbol.dispose]() {
    if (!this.#closed) this.closeSync();
  }

  async [Symbol.asyncDispose]() {
    if (!this.#closed) await this.close();
  }
}

export function opendir(file: unknown, settings?: unknown): Call<Dir> {
  const path = toPath(file);
  const options = toOptions(settings);
  if (options.bufferSize !== undefined) validateUint32(options.bufferSize, 'options.bufferSize', 1);
  return new Call('opendir', native.opendir, path)
    .naming(path)
    .giving((handle: Handle<'Folder'>) => new Dir(handle, path, options));
}
