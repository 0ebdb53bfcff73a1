// URLs as strings. Most name a file in characters that need no escape, and skip the URL parser.
import { dirname, normalize } from '../path/posix.ts';

const PLAIN = /^[\w@+./-]*$/;
const FILE_ROOT = 'file://';

const parser = () => load<typeof import('../url/url.ts')>('../url/url.ts');
const fileUrls = () => load<typeof import('../url/file-url.ts')>('../url/file-url.ts');

function plainPathOf(url: string): string | undefined {
  const path = url.slice(FILE_ROOT.length);
  return url.startsWith('file:///') && PLAIN.test(path) ? path : undefined;
}

/** For an absolute, normal path. */
export function urlOfPath(path: string): string {
  return PLAIN.test(path) ? FILE_ROOT + path : fileUrls().pathToFileURL(path).href;
}

export function pathOfUrl(url: string): string {
  return plainPathOf(url) ?? fileUrls().fileURLToPath(url);
}

/** A file's path, or any other URL as it is. */
export const placeOf = (url: string): string => (url.startsWith('file:') ? pathOfUrl(url) : url);

/** Stack frames and `require` know some modules by path and some by URL. */
export const asUrl = (name: string): string => (name[0] === '/' ? urlOfPath(name) : name);

/** Undefined if `reference` is no valid URL against `base`. */
export function joinUrl(reference: string, base?: string): string | undefined {
  const isPlain =
    /^\.\.?\//.test(reference) && PLAIN.test(reference) && !/\/\/|\.$/.test(reference);
  const path = isPlain && base && plainPathOf(base);
  if (!path) return parser().URL.parse(reference, base)?.href;
  return FILE_ROOT + normalize(`${path.endsWith('/') ? path : dirname(path)}/${reference}`);
}

/** A `data:` URL's media type and text. */
export function readDataUrl(url: string): [mediaType: string, text: string] {
  const [, type = '', base64, body = ''] =
    /^data:([^;,]*)[^,]*?(;base64)?,([^#]*)/is.exec(url) ?? [];
  const { Buffer } = load<typeof import('../buffer/buffer.ts')>('../buffer/buffer.ts');
  const bytes = body.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return [type.trim().toLowerCase(), Buffer.from(bytes, base64 ? 'base64' : 'latin1').toString()];
}
