// `fs.watch`, as an emitter and as an async iterator.
import path from '../../node/path.ts';
import { Buffer } from '../buffer/buffer.ts';
import {
  abortedBy,
  codedError,
  invalidArgType,
  invalidArgValue,
  throwIfAborted,
} from '../errors.ts';
import { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { emitWarning } from '../process/warnings.ts';
import { fileError } from '../system-error.ts';
import { validateBoolean, validateInteger, validateObject, validateOneOf } from '../validate.ts';
import {
  decodeName,
  type Options,
  type Path,
  toOptions,
  toPath,
  wantsRawNames,
} from './arguments.ts';
import { statIfAny } from './attributes.ts';
import { codeOf } from './errors.ts';
import { listDirents } from './listing.ts';
import { globber } from './operations.ts';
import { runSync } from './task.ts';

type Watcher = Handle<'Watcher'>;

const native = binding<{
  watch(
    path: Path,
    raw: boolean,
    onEvent: (status: number, renamed: boolean, name: string) => void,
  ): Watcher | number;
  stop(watcher: Watcher): void;
  setReferenced(watcher: Watcher, referenced: boolean): void;
}>('fs/watcher');

type Filter = (name: string) => unknown;

function toFilter(rule: unknown, name: string): Filter {
  if (typeof rule === 'function') return rule as Filter;
  if (rule instanceof RegExp) return (file) => file.search(rule) >= 0;
  if (typeof rule !== 'string') throw invalidArgType(name, ['string', 'RegExp', 'Function'], rule);
  if (rule === '') throw invalidArgValue(name, rule, 'must be a non-empty string');
  const glob = globber().compileGlob(rule, { matchBase: true });
  return (file) => glob.match(file);
}

function toFilters(ignore: unknown): Filter[] {
  if (ignore === undefined || ignore === null) return [];
  if (!Array.isArray(ignore)) return [toFilter(ignore, 'options.ignore')];
  return ignore.map((rule, index) => toFilter(rule, `options.ignore[${index}]`));
}

function watchError(errno: number, file: Path): Error {
  return Object.assign(fileError(errno, 'watch', `${file}`), { filename: `${file}` });
}

class FSWatcher extends EventEmitter {
  /** By path from the root, which is ''. The system watches one folder at a time. */
  readonly #watchers = new Map<string, Watcher>();
  readonly #root: Path;
  readonly #encoding: Options['encoding'];
  readonly #filters: Filter[];
  #recursive = false;
  #referenced: boolean;
  #closed = false;

  constructor(
    root: Path,
    { encoding, ignore, persistent = true, recursive, throwIfNoEntry }: Options,
  ) {
    super();
    if (recursive !== undefined && recursive !== null)
      validateBoolean(recursive, 'options.recursive');
    this.#root = root;
    this.#encoding = encoding;
    this.#filters = toFilters(ignore);
    this.#referenced = Boolean(persistent);
    try {
      this.#recursive = Boolean(recursive && runSync(statIfAny(root, true))?.isDirectory());
      if (this.#recursive) this.#root = path.resolve(`${root}`);
      this.#watch('');
      if (this.#recursive) this.#watchInside('', []);
    } catch (error) {
      this.#stopUnder('');
      if (throwIfNoEntry !== false || codeOf(error) !== 'ENOENT') throw error;
    }
  }

  #locate(name: string): Path {
    return name === '' ? this.#root : path.join(this.#root as string, name);
  }

  #ignores(name: string): boolean {
    return this.#filters.some((filter) => filter(name));
  }

  #watch(folder: string): void {
    const file = this.#locate(folder);
    const raw = !this.#recursive && wantsRawNames(this.#encoding);
    const watcher = native.watch(file, raw, (status, renamed, name) => {
      if (status < 0) this.#fail(watchError(status, file));
      else if (this.#recursive) this.#onTreeEvent(folder, renamed, name);
      else this.#report(renamed, decodeName(name, this.#encoding));
    });
    if (typeof watcher === 'number') throw watchError(watcher, file);
    native.setReferenced(watcher, this.#referenced);
    this.#watchers.set(folder, watcher);
  }

  /** Adds to `found` all that is there already, since it came too early for an event. */
  #watchInside(folder: string, found: string[]): void {
    for (const dirent of runSync(listDirents(this.#locate(folder)))) {
      const name = path.join(folder, dirent.name as string);
      found.push(name);
      if (dirent.isDirectory()) this.#watchTree(name, found);
    }
  }

  #watchTree(folder: string, found: string[]): void {
    if (this.#ignores(folder)) return;
    try {
      this.#watch(folder);
      this.#watchInside(folder, found);
    } catch (error) {
      // It may have gone again already.
      if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ENOTDIR') throw error;
    }
  }

  #stopUnder(folder: string): void {
    for (const [name, watcher] of this.#watchers) {
      if (folder !== '' && name !== folder && !name.startsWith(`${folder}/`)) continue;
      native.stop(watcher);
      this.#watchers.delete(name);
    }
  }

  #onTreeEvent(folder: string, renamed: boolean, base: string): void {
    const name = path.join(folder, base);
    const found = [name];
    try {
      if (renamed) {
        // A folder reports its own end under its own name, and its parent reports that too.
        if (
          folder !== '' &&
          base === path.basename(folder) &&
          !runSync(statIfAny(this.#locate(folder), false))
        )
          return;
        if (this.#watchers.has(name)) this.#stopUnder(name);
        if (runSync(statIfAny(this.#locate(name), false))?.isDirectory())
          this.#watchTree(name, found);
      }
    } catch (error) {
      this.emit('error', error);
    }
    const isRaw = wantsRawNames(this.#encoding);
    for (const each of found) {
      this.#report(
        renamed,
        isRaw ? decodeName(Buffer.from(each).latin1Slice(), this.#encoding) : each,
      );
    }
  }

  #report(renamed: boolean, name: Path): void {
    if (!this.#closed && !this.#ignores(`${name}`))
      this.emit('change', renamed ? 'rename' : 'change', name);
  }

  #fail(error: Error): void {
    this.#closed = true;
    this.#stopUnder('');
    this.emit('error', error);
  }

  #setReferenced(referenced: boolean): this {
    this.#referenced = referenced;
    for (const watcher of this.#watchers.values()) native.setReferenced(watcher, referenced);
    return this;
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#stopUnder('');
    nextTick(() => this.emit('close'));
  }

  ref(): this {
    return this.#setReferenced(true);
  }

  unref(): this {
    return this.#setReferenced(false);
  }
}

export function watch(filename: unknown, settings?: unknown, listener?: unknown): FSWatcher {
  const options = toOptions(settings);
  const watcher = new FSWatcher(toPath(filename, 'filename'), options);
  const onChange = typeof settings === 'function' ? settings : listener;
  if (onChange) watcher.on('change', onChange as Callback);
  const { signal } = options;
  const close = () => watcher.close();
  if (signal?.aborted) nextTick(close);
  else if (signal) {
    signal.addEventListener('abort', close);
    watcher.once('close', () => signal.removeEventListener('abort', close));
  }
  return watcher;
}

export async function* watchOneByOne(filename: unknown, settings: unknown = {}) {
  const root = toPath(filename, 'filename');
  validateObject(settings, 'options');
  const options = toOptions(settings);
  const { signal, persistent = true, maxQueue = 2048, overflow = 'ignore' } = options;
  validateBoolean(persistent, 'options.persistent');
  validateInteger(maxQueue, 'options.maxQueue');
  validateOneOf(overflow, 'options.overflow', ['ignore', 'error', 'throw']);
  throwIfAborted(signal);

  const events: object[] = [];
  let failure: unknown;
  let wake = () => {};
  const fail = (error: unknown) => {
    failure ??= error;
    wake();
  };
  const watcher = watch(root, options, (eventType: string, name: Path) => {
    if (events.length < maxQueue) events.push({ __proto__: null, eventType, filename: name });
    else if (overflow === 'ignore') emitWarning('fs.watch maxQueue exceeded');
    else
      fail(
        codedError(
          Error,
          'ERR_FS_WATCH_QUEUE_OVERFLOW',
          `fs.watch() queued more than ${maxQueue} events`,
        ),
      );
    wake();
  });
  watcher.on('error', fail).on('close', () => signal?.aborted && fail(abortedBy(signal)));
  try {
    while (failure === undefined) {
      throwIfAborted(signal);
      if (events.length > 0) yield events.shift();
      else
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
    }
    throw failure;
  } finally {
    watcher.close();
  }
}
