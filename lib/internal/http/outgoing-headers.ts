// The headers of an outgoing message, until its head is written.

import { invalidArgType, invalidArgValue } from '../errors.ts';
import { Stream } from '../streams/base.ts';
import { validateString } from '../validate.ts';
import { headersSent, keyOfHeader, keyToFind, validateHeaderValue } from './checks.ts';

export type GivenHeaders = Record<string, unknown> | unknown[];

export const HEADERS = Symbol('headers');
export const UNIQUE_HEADERS = Symbol('uniqueHeaders');
export const LENIENT = Symbol('lenient');

/** With more than this many, a search is slower than a map. */
const MOST_SEARCHED = 32;

/** Each header is three entries: its name in lower case, its name as given, and its value. */
class HeaderList {
  declare readonly entries: unknown[];
  declare private index: Map<unknown, number> | undefined;

  constructor(key: string, name: string, value: unknown) {
    this.entries = [key, name, value];
    this.index = undefined;
  }

  find(key: string): number {
    const { entries } = this;
    if (entries.length > 3 * MOST_SEARCHED) return this.indexed().get(key) ?? -1;
    for (let at = 0; at < entries.length; at += 3) if (entries[at] === key) return at;
    return -1;
  }

  set(key: string, name: string, value: unknown): void {
    const at = this.find(key);
    if (at < 0) {
      this.index?.set(key, this.entries.length);
      this.entries.push(key, name, value);
    } else {
      this.entries[at + 1] = name;
      this.entries[at + 2] = value;
    }
  }

  remove(key: string): void {
    const at = this.find(key);
    if (at < 0) return;
    this.entries.splice(at, 3);
    this.index = undefined;
  }

  column(offset: number): unknown[] {
    return this.entries.filter((_, at) => at % 3 === offset);
  }

  private indexed(): Map<unknown, number> {
    this.index ??= new Map(this.column(0).map((key, row) => [key, 3 * row]));
    return this.index;
  }
}

/** Visits an object's properties, a list of pairs, or a list of names and values by turns. */
export function eachField(headers: GivenHeaders, visit: (name: string, value: unknown) => void) {
  if (!Array.isArray(headers)) {
    for (const name of Object.keys(headers)) visit(name, headers[name]);
  } else if (Array.isArray(headers[0])) {
    for (const [name, value] of headers as [string, unknown][]) visit(name, value);
  } else {
    if (headers.length % 2 !== 0) throw invalidArgValue('headers', headers);
    for (let at = 0; at < headers.length; at += 2) visit(headers[at] as string, headers[at + 1]);
  }
}

export function uniqueHeaderSet(names: unknown): Set<string> | null {
  return Array.isArray(names) ? new Set(names.map((name) => name.toLowerCase())) : null;
}

/** The half of `OutgoingMessage` that deals with headers. */
export class HeaderMethods extends Stream {
  declare [HEADERS]: HeaderList | null;
  declare [UNIQUE_HEADERS]: Set<string> | null;
  declare [LENIENT]: boolean;
  declare _header: string | null;
  declare sendDate: boolean;
  declare _removedConnection: boolean;
  declare _removedContLen: boolean;
  declare _removedTE: boolean;

  get headersSent(): boolean {
    return Boolean(this._header);
  }

  setHeader(name: string, value: unknown): this {
    if (this._header) throw headersSent('set');
    const key = keyOfHeader(name);
    validateHeaderValue(name, value, this[LENIENT]);
    if (this[HEADERS]) this[HEADERS].set(key, name, value);
    else this[HEADERS] = new HeaderList(key, name, value);
    return this;
  }

  setHeaders(headers: Map<string, unknown>): this {
    if (this._header) throw headersSent('set');
    if (typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw invalidArgType('headers', ['Headers', 'Map'], headers);
    }
    // A `Headers` gives each cookie as an entry of its own.
    const cookies: unknown[] = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
    return this;
  }

  appendHeader(name: string, value: unknown): this {
    if (this._header) throw headersSent('append');
    const at = this[HEADERS]?.find(keyOfHeader(name)) ?? -1;
    if (at < 0) return this.setHeader(name, value);
    validateHeaderValue(name, value, this[LENIENT]);
    const { entries } = this[HEADERS]!;
    if (!Array.isArray(entries[at + 2])) entries[at + 2] = [entries[at + 2]];
    for (const each of [value].flat()) (entries[at + 2] as unknown[]).push(each);
    return this;
  }

  getHeader(name: string): unknown {
    validateString(name, 'name');
    const at = this[HEADERS]?.find(keyToFind(name)) ?? -1;
    return at < 0 ? undefined : this[HEADERS]!.entries[at + 2];
  }

  hasHeader(name: string): boolean {
    validateString(name, 'name');
    return (this[HEADERS]?.find(keyToFind(name)) ?? -1) >= 0;
  }

  getHeaderNames(): string[] {
    return (this[HEADERS]?.column(0) ?? []) as string[];
  }

  getRawHeaderNames(): string[] {
    return (this[HEADERS]?.column(1) ?? []) as string[];
  }

  getHeaders(): Record<string, unknown> {
    const headers: Record<string, unknown> = Object.create(null);
    const entries = this[HEADERS]?.entries ?? [];
    for (let at = 0; at < entries.length; at += 3) headers[entries[at] as string] = entries[at + 2];
    return headers;
  }

  removeHeader(name: string): void {
    validateString(name, 'name');
    if (this._header) throw headersSent('remove');
    const key = keyToFind(name);
    // A header that would be added by default stays away too.
    if (key === 'connection') this._removedConnection = true;
    else if (key === 'content-length') this._removedContLen = true;
    else if (key === 'transfer-encoding') this._removedTE = true;
    else if (key === 'date') this.sendDate = false;
    this[HEADERS]?.remove(key);
  }
}
