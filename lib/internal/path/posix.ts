// Paths with forward slashes.
import { process } from '../process/object.ts';
import { validateString } from '../validate.ts';
import { collapse, countShared, partFunctions, route } from './common.ts';

const SLASH = 47;

export const { basename, dirname, extname, parse, format } = partFunctions({
  sep: '/',
  isSeparator: (code) => code === SLASH,
  rootLength: (path) => (path.charCodeAt(0) === SLASH ? 1 : 0),
  driveLength: () => 0,
});

export function isAbsolute(path: string): boolean {
  validateString(path, 'path');
  return path.charCodeAt(0) === SLASH;
}

export function normalize(path: string): string {
  const rooted = isAbsolute(path);
  // Most paths have no empty, `.` or `..` segment, and need no work.
  if (!path.startsWith('.') && !path.includes('/.') && !path.includes('//')) return path || '.';
  const body = collapse(path.split('/'), '/', !rooted);
  if (rooted && body === '') return '/';
  return `${rooted ? '/' : ''}${body || '.'}${path.endsWith('/') ? '/' : ''}`;
}

export function join(...paths: string[]): string {
  let joined = '';
  for (const path of paths) {
    validateString(path, 'path');
    if (path !== '') joined = joined === '' ? path : `${joined}/${path}`;
  }
  return normalize(joined);
}

export function resolve(...paths: string[]): string {
  let joined = '';
  for (let at = paths.length - 1; at >= -1 && joined.charCodeAt(0) !== SLASH; at--) {
    const path = at < 0 ? process.cwd() : paths[at];
    if (typeof path !== 'string') validateString(path, `paths[${at}]`);
    if (path !== '') joined = joined === '' ? path : `${path}/${joined}`;
  }
  const normal = normalize(joined);
  return normal.length > 1 && normal.endsWith('/') ? normal.slice(0, -1) : normal;
}

export function relative(from: string, to: string): string {
  validateString(from, 'from');
  validateString(to, 'to');
  const [start, end] = [from, to].map((path) => resolve(path).split('/').filter(Boolean));
  return route(start, end, countShared(start, end), '/');
}

export function toNamespacedPath(path: string): string {
  return path;
}
