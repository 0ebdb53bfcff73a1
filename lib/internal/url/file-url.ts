// Between paths and `file:` URLs.
import { codedError, invalidArgType, invalidArgValue } from '../errors.ts';
import { process } from '../process/object.ts';
import { validateString } from '../validate.ts';
import { ada } from './native.ts';
import { percentEscape } from './percent.ts';
import type { URL } from './url.ts';

type Options = { windows?: boolean } | null;

// The module loader needs this file in every run, and the class in few.
const newUrl = (input: string) => new (load<typeof import('./url.ts')>('./url.ts').URL)(input);

/** Judged by shape, so that a page's or a polyfill's will do, and what `url.parse` gives will not. */
export function isURL(value: unknown): value is URL {
  const url = value as Record<string, unknown> | undefined;
  return Boolean(url?.href && url.protocol && url.auth === undefined && url.path === undefined);
}

export function readFileUrl(given: unknown): URL {
  const url = typeof given === 'string' ? newUrl(given) : given;
  if (!isURL(url)) throw invalidArgType('path', ['string', 'URL'], url);
  if (url.protocol !== 'file:') {
    throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  }
  return url;
}

const invalidPath = (rule: string, input: URL) =>
  Object.assign(codedError(TypeError, 'ERR_INVALID_FILE_URL_PATH', `File URL path ${rule}`), {
    input,
  });

/** The path that `url` names, with `decode` applied to its escaped part. */
export function pathOfFileUrl(
  url: URL,
  windows: unknown,
  decode: (text: string) => string,
): string {
  const { hostname, pathname } = url;
  if (!windows) {
    if (hostname === '') return decode(pathname);
    const rule = `File URL host must be "localhost" or empty on ${process.platform}`;
    throw codedError(TypeError, 'ERR_INVALID_FILE_URL_HOST', rule);
  }
  const path = decode(pathname.replaceAll('/', '\\'));
  if (hostname !== '') return `\\\\${ada.toUnicode(hostname)}${path}`;
  if (!/^.[a-z]:/i.test(path)) throw invalidPath('must be absolute', url);
  return path.slice(1);
}

export function fileURLToPath(given: unknown, options?: Options): string {
  const url = readFileUrl(given);
  const windows = options?.windows;
  return pathOfFileUrl(url, windows, (text) => {
    if (!text.includes('%')) return text;
    if ((windows ? /%(2f|5c)/i : /%2f/i).test(text)) {
      throw invalidPath(`must not include encoded ${windows ? '\\ or /' : '/'} characters`, url);
    }
    return decodeURIComponent(text);
  });
}

// The parser escapes the rest. These it would drop, or take for syntax.
const escapePath = (path: string) => path.replace(/[\0- %?#[\\\]^|~]/g, percentEscape);

export function pathToFileURL(path: string, options?: Options): URL {
  validateString(path, 'path');
  const { posix, win32 } = load<typeof import('../../node/path.ts')>('../../node/path.ts').default;
  if (!options?.windows) {
    const resolved = posix.resolve(path);
    return newUrl(
      `file://${escapePath(resolved)}${path.endsWith('/') && resolved !== '/' ? '/' : ''}`,
    );
  }
  const resolved = path.startsWith('\\\\') ? path : win32.resolve(path);
  let slashed = resolved
    .replace(/^\\\\\?\\UNC\\/, '//')
    .replace(/^\\\\\?\\/, '')
    .replaceAll('\\', '/');
  if (/[/\\]$/.test(path) && !slashed.endsWith('/')) slashed += '/';
  if (!slashed.startsWith('//')) return newUrl(`file:///${escapePath(slashed)}`);
  const hostEnd = slashed.indexOf('/', 2);
  if (hostEnd < 0) throw invalidArgValue('path', resolved, 'Missing UNC resource path');
  if (hostEnd === 2) throw invalidArgValue('path', resolved, 'Empty UNC servername');
  const url = newUrl(`file://${escapePath(slashed.slice(hostEnd))}`);
  url.hostname = slashed.slice(2, hostEnd);
  return url;
}
