// `Dirent` and `readdir`.
import path from '../../node/path.ts';
import { validateBoolean } from '../validate.ts';
import {
  childPath,
  decodeName,
  type Options,
  type Path,
  toOptions,
  toPath,
  wantsRawNames,
} from './arguments.ts';
import { lstat, stat } from './attributes.ts';
import { constants } from './constants.ts';
import { folders as native } from './native.ts';
import type { Stats } from './stats.ts';
import { Call, type Steps, step, type Task } from './task.ts';

const kType = Symbol('type');

const KINDS = {
  isFile: constants.UV_DIRENT_FILE,
  isDirectory: constants.UV_DIRENT_DIR,
  isSymbolicLink: constants.UV_DIRENT_LINK,
  isFIFO: constants.UV_DIRENT_FIFO,
  isSocket: constants.UV_DIRENT_SOCKET,
  isCharacterDevice: constants.UV_DIRENT_CHAR,
  isBlockDevice: constants.UV_DIRENT_BLOCK,
};

export class Dirent {
  declare name: Path;
  declare parentPath: Path;
  declare [kType]: number;

  constructor(name: Path, type: number, parentPath: Path) {
    this.name = name;
    this.parentPath = parentPath;
    this[kType] = type;
  }

  isFile() {
    return this[kType] === KINDS.isFile;
  }
  isDirectory() {
    return this[kType] === KINDS.isDirectory;
  }
  isSymbolicLink() {
    return this[kType] === KINDS.isSymbolicLink;
  }
  isFIFO() {
    return this[kType] === KINDS.isFIFO;
  }
  isSocket() {
    return this[kType] === KINDS.isSocket;
  }
  isCharacterDevice() {
    return this[kType] === KINDS.isCharacterDevice;
  }
  isBlockDevice() {
    return this[kType] === KINDS.isBlockDevice;
  }
}

export function typeOf(stats: Stats): number {
  return Object.entries(KINDS).find(([test]) => stats[test as keyof typeof KINDS]())?.[1] ?? 0;
}

export function pathOf({ parentPath, name }: Dirent): Path {
  const areText = typeof parentPath === 'string' && typeof name === 'string';
  return areText ? path.join(parentPath, name) : childPath(parentPath, name);
}

/** Each character of `types` holds the type of the name in the same place. */
export type Entries = [names: string[], types: string];

/** Some file systems do not report types. */
export function* toDirents(
  [names, types]: Entries,
  folder: Path,
  encoding: Options['encoding'],
): Steps<Dirent[]> {
  const dirents = names.map(
    (name, index) => new Dirent(decodeName(name, encoding), types.charCodeAt(index), folder),
  );
  for (let index = types.indexOf('\0'); index >= 0; index = types.indexOf('\0', index + 1)) {
    dirents[index][kType] = typeOf(yield* step(lstat(pathOf(dirents[index]))));
  }
  return dirents;
}

const scan = (folder: Path, encoding: Options['encoding']) =>
  new Call('scandir', native.scandir, folder, wantsRawNames(encoding)).naming(folder);

export function* listDirents(folder: Path, encoding?: Options['encoding']): Steps<Dirent[]> {
  const entries = yield* step(scan(folder, encoding).giving((result: Entries) => result));
  return yield* toDirents(entries, folder, encoding);
}

export function* leadsToFolder(dirent: Dirent): Steps<boolean> {
  if (!dirent.isSymbolicLink()) return dirent.isDirectory();
  try {
    return (yield* step(stat(pathOf(dirent)))).isDirectory();
  } catch {
    return false;
  }
}

/** Breadth first, through links too. */
function* listTree(
  root: Path,
  encoding: Options['encoding'],
  withTypes: boolean,
): Steps<unknown[]> {
  const found: unknown[] = [];
  const folders: [folder: Path, relative?: Path][] = [[root]];
  for (const [folder, relative] of folders) {
    for (const dirent of yield* listDirents(folder, encoding)) {
      const name = relative === undefined ? dirent.name : childPath(relative, dirent.name);
      found.push(withTypes ? dirent : name);
      if (!dirent.isFile() && (yield* leadsToFolder(dirent))) folders.push([pathOf(dirent), name]);
    }
  }
  return found;
}

export function readdir(file: unknown, options?: unknown): Task<unknown[]> {
  const { encoding, recursive, withFileTypes } = toOptions(options);
  const folder = toPath(file);
  if (recursive !== undefined && recursive !== null)
    validateBoolean(recursive, 'options.recursive');
  if (recursive) return listTree(folder, encoding, Boolean(withFileTypes));
  if (withFileTypes) return listDirents(folder, encoding);
  return scan(folder, encoding).giving(([names]: Entries) =>
    encoding ? names.map((name) => decodeName(name, encoding)) : names,
  );
}
