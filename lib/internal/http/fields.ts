// Takes apart the fields of a parsed head. src/protocol/http_parser.h describes their text.
import { knownFieldNames } from './native.ts';

export type IncomingHeaders = Record<string, string | string[] | undefined>;

/** Of these only the first counts, unless the program asks for repeats to be joined. */
const SINGLE_VALUED = new Set(
  `age authorization content-length content-type etag expires from host if-modified-since
  if-unmodified-since last-modified location max-forwards proxy-authorization referer retry-after
  server user-agent`.split(/\s+/),
);

/** `name` is in lower case. */
export function addHeader(
  headers: IncomingHeaders,
  name: string,
  value: string,
  joinsRepeats: boolean,
): void {
  const earlier = headers[name];
  if (name === 'set-cookie') {
    if (earlier === undefined) headers[name] = [value];
    else (earlier as string[]).push(value);
  } else if (typeof earlier !== 'string') {
    headers[name] = value;
  } else if (joinsRepeats || !SINGLE_VALUED.has(name)) {
    headers[name] = earlier + (name === 'cookie' ? '; ' : ', ') + value;
  }
}

/** The first `limit` fields from `start`, by their names in lower case. */
export function headersIn(
  text: string,
  start: number,
  limit: number,
  joinsRepeats: boolean,
): IncomingHeaders {
  const headers: IncomingHeaders = {};
  for (let at = start, left = limit; at < text.length && left > 0; left--) {
    const known = text.charCodeAt(at++);
    const colon = known === 0 ? text.indexOf(':', at) : at + knownFieldNames[known].length;
    const name = known === 0 ? text.slice(at, colon).toLowerCase() : knownFieldNames[known];
    const end = text.indexOf('\n', colon);
    addHeader(headers, name, text.slice(colon + 1, end), joinsRepeats);
    at = end + 1;
  }
  return headers;
}

/** The same as they were sent: a name, its value, the next name and so on. */
export function rawFieldsIn(text: string, start: number, limit: number): string[] {
  const fields: string[] = [];
  for (let at = start; at < text.length && fields.length < 2 * limit; ) {
    const colon = text.indexOf(':', ++at);
    const end = text.indexOf('\n', colon);
    fields.push(text.slice(at, colon), text.slice(colon + 1, end));
    at = end + 1;
  }
  return fields;
}

export function mergeRawFields(fields: string[], joinsRepeats: boolean): IncomingHeaders {
  const headers: IncomingHeaders = {};
  for (let at = 0; at < fields.length; at += 2) {
    addHeader(headers, fields[at].toLowerCase(), fields[at + 1], joinsRepeats);
  }
  return headers;
}

export function groupRawFields(fields: string[]): Record<string, string[]> {
  const groups: Record<string, string[]> = Object.create(null);
  for (let at = 0; at < fields.length; at += 2) {
    const name = fields[at].toLowerCase();
    groups[name] ??= [];
    groups[name].push(fields[at + 1]);
  }
  return groups;
}
