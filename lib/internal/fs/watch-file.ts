// `fs.watchFile`, which polls with `stat` on the loop's timers.
import path from '../../node/path.ts';
import { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { clearTimeout, setTimeout, type Timeout } from '../loop/timers.ts';
import { validateFunction, validateUint32 } from '../validate.ts';
import { type Options, toPath } from './arguments.ts';
import { stat } from './attributes.ts';
import { codeOf } from './errors.ts';
import { type Stats, zeroStats } from './stats.ts';
import { runWithCallback } from './task.ts';

const COMPARED = [
  'ctimeMs',
  'mtimeMs',
  'birthtimeMs',
  'ctimeNs',
  'mtimeNs',
  'size',
  'mode',
  'uid',
  'gid',
  'ino',
  'dev',
];

const watchers = new Map<string, StatWatcher>();

class StatWatcher extends EventEmitter {
  readonly #file: string;
  readonly #interval: number;
  readonly #bigint: boolean;
  #referenced: boolean;
  #timer: Timeout | undefined;
  #stopped = false;
  /** The last that were read. */
  #stats: Stats;
  /** The last poll's error code, empty if it had none. */
  #code: string | undefined;

  constructor(file: string, { interval = 5007, persistent = true, bigint }: Options) {
    super();
    validateUint32(interval, 'interval');
    this.#file = file;
    this.#interval = interval;
    this.#bigint = Boolean(bigint);
    this.#referenced = Boolean(persistent);
    this.#stats = zeroStats(bigint);
    this.#poll();
  }

  #poll(): void {
    runWithCallback(stat(this.#file, { bigint: this.#bigint }), (error: unknown, stats?: Stats) => {
      if (this.#stopped) return;
      this.#timer = setTimeout(() => this.#poll(), this.#interval);
      if (!this.#referenced) this.#timer.unref();
      this.#compare(codeOf(error), stats);
    });
  }

  #compare(code: string, stats: Stats | undefined): void {
    const [lastCode, previous] = [this.#code, this.#stats];
    this.#code = code;
    this.#stats = stats ?? previous;
    if (stats && lastCode === undefined) return;
    const differs =
      stats && COMPARED.some((name) => Reflect.get(stats, name) !== Reflect.get(previous, name));
    if (differs || code !== lastCode)
      this.emit('change', stats ?? zeroStats(this.#bigint), previous);
  }

  stop(): void {
    if (this.#stopped) return;
    this.#stopped = true;
    clearTimeout(this.#timer);
    watchers.delete(this.#file);
    nextTick(() => this.emit('stop'));
  }

  ref(): this {
    this.#referenced = true;
    this.#timer?.ref();
    return this;
  }

  unref(): this {
    this.#referenced = false;
    this.#timer?.unref();
    return this;
  }
}

const resolve = (filename: unknown) => path.resolve(`${toPath(filename)}`);

export function watchFile(filename: unknown, options: unknown, listener?: unknown): StatWatcher {
  const file = resolve(filename);
  const hasOptions = typeof options === 'object' && options !== null;
  const onChange = hasOptions ? listener : options;
  validateFunction(onChange, 'listener');
  if (!watchers.has(file))
    watchers.set(file, new StatWatcher(file, hasOptions ? (options as Options) : {}));
  return watchers.get(file)!.on('change', onChange);
}

export function unwatchFile(filename: unknown, listener?: unknown): void {
  const watcher = watchers.get(resolve(filename));
  if (watcher === undefined) return;
  if (typeof listener === 'function') watcher.removeListener('change', listener as Callback);
  else watcher.removeAllListeners('change');
  if (watcher.listenerCount('change') === 0) watcher.stop();
}
