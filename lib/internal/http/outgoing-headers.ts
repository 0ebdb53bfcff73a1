// The headers of an outgoing message, until its head is written.

import { invalidArgType, invalidArgValue } from '../errors.ts';
import { Stream } from '../streams/base.ts';
import { validateString } from '../validate.ts';
import { headersSent, validateHeaderValue } from './checks.ts';
import { checkedName, type HeaderName, keyToFind } from './header-name.ts';

export type GivenHeaders = Record<string, unknown> | unknown[];

export const HEADERS = Symbol('headers');
export const UNIQUE_HEADERS = Symbol('uniqueHeaders');
export const LENIENT = Symbol('lenient');

/** With more than this many, a search is slower than a map. */
const MOST_SEARCHED = 32;

/** Each header is two entries: a `HeaderName` and a value. */
class HeaderList {
  declare readonly entries: unknown[];
  declare private index: Map<string, number> | undefined;

  constructor(name: HeaderName, value: unknown) {
    this.entries = [name, value];
    this.index = undefined;
  }

  /** Where the header's value is, or -1. */
  find(key: string): number {
    const { entries } = this;
    if (entries.length > 2 * MOST_SEARCHED) return this.indexed().get(key) ?? -1;
    for (let at = 0; at < entries.length; at += 2) {
      if ((entries[at] as HeaderName).key === key) return at + 1;
    }
    return -1;
  }

  set(name: HeaderName, value: unknown): void {
    const at = this.find(name.key);
    if (at < 0) {
      this.entries.push(name, value);
      this.index?.set(name.key, this.entries.length - 1);
    } else {
      this.entries[at - 1] = name;
      this.entries[at] = value;
    }
  }

  remove(key: string): void {
    const at = this.find(key);
    if (at < 0) return;
    this.entries.splice(at - 1, 2);
    this.index = undefined;
  }

  names(): HeaderName[] {
    return this.entries.filter((_, at) => at % 2 === 0) as HeaderName[];
  }

  private indexed(): Map<string, number> {
    this.index ??= new Map(this.names().map(({ key }, row) => [key, 2 * row + 1]));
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
    const checked = checkedName(name);
    checked.validate(value, this[LENIENT]);
    if (this[HEADERS]) this[HEADERS].set(checked, value);
    else this[HEADERS] = new HeaderList(checked, value);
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
    const at = this[HEADERS]?.find(checkedName(name).key) ?? -1;
    if (at < 0) return this.setHeader(name, value);
    validateHeaderValue(name, value, this[LENIENT]);
    const { entries } = this[HEADERS]!;
    if (!Array.isArray(entries[at])) entries[at] = [entries[at]];
    for (const each of [value].flat()) (entries[at] as unknown[]).push(each);
    return this;
  }

  getHeader(name: string): unknown {
    validateString(name, 'name');
    const at = this[HEADERS]?.find(keyToFind(name)) ?? -1;
    return at < 0 ? undefined : this[HEADERS]!.entries[at];
  }

  hasHeader(name: string): boolean {
    validateString(name, 'name');
    return (this[HEADERS]?.find(keyToFind(name)) ?? -1) >= 0;
  }

  getHeaderNames(): string[] {
    return this[HEADERS]?.names().map(({ key }) => key) ?? [];
  }

  getRawHeaderNames(): string[] {
    return this[HEADERS]?.names().map(({ given }) => given) ?? [];
  }

  getHeaders(): Record<string, unknown> {
    const headers: Record<string, unknown> = Object.create(null);
    const entries = this[HEADERS]?.entries ?? [];
    for (let at = 0; at < entries.length; at += 2) {
      headers[(entries[at] as HeaderName).key] = entries[at + 1];
    }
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
