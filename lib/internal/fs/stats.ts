// What `stat` and `statfs` return.
import { warnDeprecated } from '../util/deprecate.ts';
import { constants } from './constants.ts';

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFBLK, S_IFCHR, S_IFIFO, S_IFSOCK } = constants;

/** C++ fills this just before each result: 18 doubles, then the same values as integers. */
export const fields = new Float64Array(36);
const integers = new BigInt64Array(fields.buffer, 18 * 8);

type Time = 'atime' | 'mtime' | 'ctime' | 'birthtime';
type Field =
  'dev' | 'mode' | 'nlink' | 'uid' | 'gid' | 'rdev' | 'blksize' | 'ino' | 'size' | 'blocks';
type Values<T> = Record<Field | `${Time}Ms`, T>;

const TIMES: Time[] = ['atime', 'mtime', 'ctime', 'birthtime'];
const NAMES = ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks'];

class FileKind {
  declare mode: number | bigint;

  _checkModeProperty(kind: number): boolean {
    return (Number(this.mode) & S_IFMT) === kind;
  }
  isFile() {
    return this._checkModeProperty(S_IFREG);
  }
  isDirectory() {
    return this._checkModeProperty(S_IFDIR);
  }
  isSymbolicLink() {
    return this._checkModeProperty(S_IFLNK);
  }
  isBlockDevice() {
    return this._checkModeProperty(S_IFBLK);
  }
  isCharacterDevice() {
    return this._checkModeProperty(S_IFCHR);
  }
  isFIFO() {
    return this._checkModeProperty(S_IFIFO);
  }
  isSocket() {
    return this._checkModeProperty(S_IFSOCK);
  }
}

export type Stats<T = number> = Omit<FileKind, 'mode'> & Values<T> & Record<Time, Date>;

/** Old programs call it with the fields in order, with or without `new`. */
export function Stats(this: unknown, ...values: unknown[]) {
  warnDeprecated('fs.Stats constructor is deprecated.', 'DEP0180');
  const stats = this instanceof Stats ? this : Object.create(Stats.prototype);
  [...NAMES, ...TIMES.map((time) => `${time}Ms`)].forEach((name, index) => {
    stats[name] = values[index];
  });
  return stats;
}

function StatsFromFields(this: Values<number>) {
  this.dev = fields[0];
  this.mode = fields[1];
  this.nlink = fields[2];
  this.uid = fields[3];
  this.gid = fields[4];
  this.rdev = fields[5];
  this.blksize = fields[6];
  this.ino = fields[7];
  this.size = fields[8];
  this.blocks = fields[9];
  this.atimeMs = fields[10] * 1e3 + fields[11] / 1e6;
  this.mtimeMs = fields[12] * 1e3 + fields[13] / 1e6;
  this.ctimeMs = fields[14] * 1e3 + fields[15] / 1e6;
  this.birthtimeMs = fields[16] * 1e3 + fields[17] / 1e6;
}
StatsFromFields.prototype = Object.setPrototypeOf(Stats.prototype, FileKind.prototype);

class BigIntStats extends FileKind {
  constructor() {
    super();
    const stats = this as unknown as Record<string, bigint>;
    const ns = TIMES.map(
      (_, index) => integers[10 + 2 * index] * 1_000_000_000n + integers[11 + 2 * index],
    );
    for (const [index, name] of NAMES.entries()) stats[name] = BigInt.asUintN(64, integers[index]);
    for (const [index, time] of TIMES.entries()) stats[`${time}Ms`] = ns[index] / 1_000_000n;
    for (const [index, time] of TIMES.entries()) stats[`${time}Ns`] = ns[index];
  }
}

// Few callers want dates, so each is made on first use.
for (const prototype of [Stats.prototype, BigIntStats.prototype]) {
  for (const time of TIMES) {
    const keep = (stats: object, value: unknown) =>
      Reflect.defineProperty(stats, time, {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    Object.defineProperty(prototype, time, {
      enumerable: true,
      configurable: true,
      get() {
        const date = new Date(Math.round(Number(this[`${time}Ms`])));
        if (this !== prototype) keep(this, date);
        return date;
      },
      set(value) {
        keep(this, value);
      },
    });
    Object.defineProperty(prototype, `${time}Instant`, {
      configurable: true,
      get() {
        const ms = this[`${time}Ms`];
        const whole = Math.floor(Number(ms));
        const ns =
          this[`${time}Ns`] ?? BigInt(whole) * 1_000_000n + BigInt(Math.round((ms - whole) * 1e6));
        return new (Reflect.get(globalThis, 'Temporal').Instant)(ns);
      },
    });
  }
}

export const readStats = () => new (StatsFromFields as unknown as new () => Stats)();
export const readBigIntStats = () => new BigIntStats() as unknown as Stats;

/** Those of a file that does not exist. */
export function zeroStats(bigint: unknown): Stats {
  fields.fill(0);
  return bigint ? readBigIntStats() : readStats();
}

class StatFs {}

export function readStatFs(bigint: unknown): StatFs {
  const names = ['type', 'bsize', 'frsize', 'blocks', 'bfree', 'bavail', 'files', 'ffree'];
  const entries = names.map((name, index) => [name, (bigint ? integers : fields)[index]]);
  return Object.assign(new StatFs(), Object.fromEntries(entries));
}
