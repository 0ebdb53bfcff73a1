// Paths as Windows reads them: drives, shares, devices and either kind of slash.
import { process } from '../process/object.ts';
import { validateString } from '../validate.ts';
import { collapse, countShared, partFunctions, route } from './common.ts';

const SEPARATOR = /[\\/]/;
const DRIVE = /^[a-z]:/i;
const SHARE = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)/;
const ROOT = /^(?:[\\/]{2}[^\\/]+[\\/]+[^\\/]+[\\/]?|[a-z]:[\\/]?|[\\/])?/i;
const RESERVED_NAME = /^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9\u00b9\u00b2\u00b3]):/i;

interface Split {
  /** A drive, a share or a device namespace. */
  device: string;
  rooted: boolean;
  rest: string;
}

function split(path: string): Split {
  const share = SHARE.exec(path);
  if (share) {
    const [whole, server, name] = share;
    return server === '.' || server === '?'
      ? { device: `\\\\${server}`, rooted: true, rest: path.slice(4) }
      : { device: `\\\\${server}\\${name}`, rooted: true, rest: path.slice(whole.length) };
  }
  const device = DRIVE.exec(path)?.[0] ?? '';
  const rest = path.slice(device.length);
  return { device, rooted: SEPARATOR.test(rest.charAt(0)), rest };
}

export const { basename, dirname, extname, parse, format } = partFunctions({
  sep: '\\',
  isSeparator: (code) => code === 47 || code === 92,
  rootLength: (path) => ROOT.exec(path)![0].length,
  driveLength: (path) => (DRIVE.test(path) ? 2 : 0),
});

export function isAbsolute(path: string): boolean {
  validateString(path, 'path');
  return split(path).rooted;
}

export function normalize(path: string): string {
  validateString(path, 'path');
  const reserved = RESERVED_NAME.exec(path)?.[0];
  const { device, rooted, rest } = reserved
    ? { device: reserved, rooted: false, rest: path.slice(reserved.length) }
    : split(path);
  let body = collapse(rest.split(SEPARATOR), '\\', !rooted) || (rooted ? '' : '.');
  if (body !== '' && SEPARATOR.test(path.at(-1) ?? '')) body += '\\';
  // A relative path must not come out as one that names a drive or a device.
  const disguised = !rooted && !device && (DRIVE.test(body) || /:(?:[\\/]|$)/.test(path));
  return `${reserved || disguised ? '.\\' : ''}${device}${rooted ? '\\' : ''}${body}`;
}

export function join(...paths: string[]): string {
  for (const path of paths) validateString(path, 'path');
  const parts = paths.filter(Boolean);
  let joined = parts.join('\\');
  // Only the first part can begin a share's name.
  if (!/^[\\/]{2}[^\\/]/.test(parts[0] ?? '')) joined = joined.replace(/^[\\/]{2,}/, '\\');
  const namesDevice = joined.split('\\').some((part) => RESERVED_NAME.test(part));
  return namesDevice ? joined.replaceAll('/', '\\') : normalize(joined);
}

/** The current folder, or the one that Windows keeps for a drive. */
function currentFolder(device: string): string {
  if (device === '') return process.cwd();
  const folder = process.env[`=${device}`] || process.cwd();
  const elsewhere = folder[2] === '\\' && folder.slice(0, 2).toLowerCase() !== device.toLowerCase();
  return elsewhere ? `${device}\\` : folder;
}

export function resolve(...paths: string[]): string {
  let device = '';
  let rooted = false;
  let rest = '';
  for (let at = paths.length - 1; at >= -1 && !(rooted && device); at--) {
    const path = at < 0 ? currentFolder(device) : paths[at];
    validateString(path, `paths[${at}]`);
    const part = split(path);
    if (device && part.device && device.toLowerCase() !== part.device.toLowerCase()) continue;
    device ||= part.device;
    if (rooted) continue;
    rest = `${part.rest}\\${rest}`;
    rooted = part.rooted;
  }
  return `${device}${rooted ? '\\' : ''}${collapse(rest.split(SEPARATOR), '\\', !rooted)}` || '.';
}

export function relative(from: string, to: string): string {
  validateString(from, 'from');
  validateString(to, 'to');
  const target = resolve(to);
  const [start, end] = [resolve(from), target].map((path) => path.split('\\').filter(Boolean));
  const folded = (segments: string[]) => segments.map((segment) => segment.toLowerCase());
  const shared = countShared(folded(start), folded(end));
  const apart = shared === 0 && start.length > 0 && end.length > 0;
  return apart ? target : route(start, end, shared, '\\');
}

export function toNamespacedPath(path: string): string {
  if (typeof path !== 'string' || path === '') return path;
  const full = resolve(path);
  if (full.length <= 2) return path;
  if (/^\\\\[^?.]/.test(full)) return `\\\\?\\UNC\\${full.slice(2)}`;
  return /^[a-z]:\\/i.test(full) ? `\\\\?\\${full}` : full;
}
