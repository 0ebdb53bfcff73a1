// The loaders' view of the file system.

import { codedError } from '../errors.ts';
import { option } from '../launch.ts';
import { errnoName, fileError } from '../system-error.ts';

const native = binding<{
  kindOf(path: string): number;
  readText(path: string): string | number;
  readToEnd(fd: number): string | number;
  realPath(path: string): string;
}>('modules');

// src/node/modules.cpp has the same list.
export const MISSING = 0;
export const FOLDER = 2;
const LINK_TO_FILE = 3;

export const { kindOf } = native;
const realFolders = new Map<string, string>();

export const isFolder = (path: string): boolean => kindOf(path) === FOLDER;

export function keepsLinks(isMain: boolean): boolean {
  return option(isMain ? '--preserve-symlinks-main' : '--preserve-symlinks') !== undefined;
}

/** The name under which the file at an absolute, normal `path` is loaded, if there is one. */
export function findFile(
  path: string,
  keepLinks: boolean,
  kind = kindOf(path),
): string | undefined {
  if (kind === MISSING || kind === FOLDER) return undefined;
  if (keepLinks) return path;
  if (kind === LINK_TO_FILE) return native.realPath(path);
  const slash = path.lastIndexOf('/');
  const folder = path.slice(0, slash);
  let real = realFolders.get(folder);
  if (real === undefined) {
    real = native.realPath(folder);
    realFolders.set(folder, real);
  }
  return real === folder ? path : (real === '/' ? '' : real) + path.slice(slash);
}

const withoutByteOrderMark = (text: string): string =>
  text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;

function readError(errno: number, syscall: string, path?: string): Error {
  if (errnoName(errno) !== 'EFBIG') return fileError(errno, syscall, path);
  const message = `${path ?? 'Standard input'} is larger than a source can be, which is 512 MiB`;
  return codedError(RangeError, 'ERR_FS_FILE_TOO_LARGE', message);
}

export function readTextIfPresent(path: string): string | undefined {
  const text = native.readText(path);
  return typeof text === 'string' ? withoutByteOrderMark(text) : undefined;
}

export function readText(path: string): string {
  const text = native.readText(path);
  if (typeof text === 'number') throw readError(text, 'open', path);
  return withoutByteOrderMark(text);
}

export function readStandardInput(): string {
  const text = native.readToEnd(0);
  if (typeof text === 'number') throw readError(text, 'read');
  return withoutByteOrderMark(text);
}

/** Parses a JSON file's text. An error names the file. */
export function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SyntaxError(`${name}: ${(error as Error).message}`);
  }
}
