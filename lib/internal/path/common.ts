// What the POSIX and Windows flavours of `path` share.
import { validateObject, validateString } from '../validate.ts';

interface ParsedPath {
  root: string;
  dir: string;
  base: string;
  ext: string;
  name: string;
}

/** Joins `segments` without the empty ones and `.`, each `..` undoing the one before it. */
export function collapse(segments: string[], separator: string, mayClimb: boolean): string {
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (mayClimb) kept.push(segment);
  }
  return kept.join(separator);
}

/** The way from one list of segments to another, of which the first `shared` are the same. */
export function route(from: string[], to: string[], shared: number, separator: string): string {
  return [...from.slice(shared).fill('..'), ...to.slice(shared)].join(separator);
}

export function countShared(from: string[], to: string[]): number {
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return shared;
}

function extensionOf(base: string): string {
  const dot = base.lastIndexOf('.');
  return dot <= 0 || base === '..' ? '' : base.slice(dot);
}

interface Syntax {
  sep: string;
  isSeparator(code: number): boolean;
  /** How much of `path` is its root, such as `/` or `C:\`. */
  rootLength(path: string): number;
  /** How much of `path` is a drive, such as `C:`. */
  driveLength(path: string): number;
}

/** The functions that take a path apart, or put it together, without normalizing it. */
export function partFunctions({ sep, isSeparator, rootLength, driveLength }: Syntax) {
  function baseEnd(path: string, floor: number): number {
    let end = path.length;
    while (end > floor && isSeparator(path.charCodeAt(end - 1))) end--;
    return end;
  }

  function baseStart(path: string, floor: number, end: number): number {
    let start = end;
    while (start > floor && !isSeparator(path.charCodeAt(start - 1))) start--;
    return start;
  }

  function basename(path: string, suffix?: string): string {
    if (suffix !== undefined) validateString(suffix, 'suffix');
    validateString(path, 'path');
    if (suffix === path) return '';
    const floor = driveLength(path);
    const end = baseEnd(path, floor);
    const base = path.slice(baseStart(path, floor, end), end);
    return suffix && base !== suffix && base.endsWith(suffix)
      ? base.slice(0, -suffix.length)
      : base;
  }

  function dirname(path: string): string {
    validateString(path, 'path');
    const root = rootLength(path);
    const start = baseStart(path, root, baseEnd(path, root));
    if (start <= root) return path.slice(0, root) || '.';
    return start === 2 && root === 1 && sep === '/' ? '//' : path.slice(0, start - 1);
  }

  function extname(path: string): string {
    return extensionOf(basename(path));
  }

  function parse(path: string): ParsedPath {
    validateString(path, 'path');
    const floor = rootLength(path);
    const end = baseEnd(path, floor);
    const start = baseStart(path, floor, end);
    const base = path.slice(start, end);
    const ext = extensionOf(base);
    const dir = path.slice(0, start > floor ? start - 1 : floor);
    return {
      root: path.slice(0, floor),
      dir,
      base,
      ext,
      name: base.slice(0, base.length - ext.length),
    };
  }

  function format(parts: Partial<ParsedPath>): string {
    validateObject(parts, 'pathObject');
    const { root, ext, name } = parts;
    const dir = parts.dir || root;
    const base = parts.base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
    if (!dir) return base;
    return dir === root ? `${dir}${base}` : `${dir}${sep}${base}`;
  }

  return { basename, dirname, extname, parse, format };
}
