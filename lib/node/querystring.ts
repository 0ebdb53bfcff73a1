import { codedError } from '../internal/errors.ts';
import { percentDecode, percentDecodeToBytes, plusToSpace } from '../internal/url/percent.ts';

type Codec = (text: string) => string;
export type Query = Record<string, string | string[]>;

function escape(value: unknown): string {
  const text = typeof value === 'object' ? String(value) : `${value}`;
  if (!/[^\w!'()*.~-]/.test(text)) return text;
  if (!text.isWellFormed()) throw codedError(URIError, 'ERR_INVALID_URI', 'URI malformed');
  return encodeURIComponent(text);
}

const unescapeBuffer = (text: string, decodeSpaces?: boolean) =>
  percentDecodeToBytes(decodeSpaces ? plusToSpace(text) : text);
const unescape = (text: string) => percentDecode(`${text}`);

function textOf(value: unknown): string {
  const type = typeof value;
  const hasText =
    type === 'string' || type === 'bigint' || type === 'boolean' || Number.isFinite(value);
  return hasText ? `${value}` : '';
}

function stringify(
  object: unknown,
  separator?: string | null,
  assignment?: string | null,
  options?: { encodeURIComponent?: Codec },
): string {
  if (object === null || typeof object !== 'object') return '';
  const custom = options?.encodeURIComponent;
  const encode = typeof custom === 'function' ? custom : querystring.escape;
  let query = '';
  for (const key of Object.keys(object)) {
    const value = (object as Record<string, unknown>)[key];
    const name = encode(key) + (assignment || '=');
    for (const item of Array.isArray(value) ? value : [value]) {
      query += (query && (separator || '&')) + name + encode(textOf(item));
    }
  }
  return query;
}

const DEFAULT_MAX_KEYS = 1000;

function parse(
  query: unknown,
  separator?: unknown,
  assignment?: unknown,
  options?: { maxKeys?: number; decodeURIComponent?: Codec },
): Query {
  const parsed: Query = Object.create(null);
  if (typeof query !== 'string') return parsed;
  const between = separator ? String(separator) : '&';
  const equals = assignment ? String(assignment) : '=';
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : DEFAULT_MAX_KEYS;
  const given = options?.decodeURIComponent;
  const custom = typeof given === 'function' ? given : querystring.unescape;
  const decode = (text: string) => {
    if (custom === unescape || text === '') return percentDecode(plusToSpace(text));
    try {
      return custom(text.replaceAll('+', '%20'));
    } catch {
      return percentDecode(plusToSpace(text));
    }
  };
  let remaining = maxKeys > 0 ? maxKeys : Number.POSITIVE_INFINITY;
  for (
    let start = 0, end = 0;
    start < query.length && remaining-- > 0;
    start = end + between.length
  ) {
    end = between === '' ? -1 : query.indexOf(between, start);
    if (end < 0) end = query.length;
    if (end === start) continue;
    const pair = query.slice(start, end);
    const at = pair.indexOf(equals);
    const name = decode(at < 0 ? pair : pair.slice(0, at));
    const value = at < 0 ? '' : decode(pair.slice(at + equals.length));
    const earlier = parsed[name];
    if (earlier === undefined) parsed[name] = value;
    else if (Array.isArray(earlier)) earlier.push(value);
    else parsed[name] = [earlier, value];
  }
  return parsed;
}

// A program may replace `escape` and `unescape`, and the others then use its versions.
const querystring = {
  unescapeBuffer,
  unescape,
  escape,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

export default querystring;
