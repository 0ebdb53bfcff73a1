// https://url.spec.whatwg.org/#url-class
// A URL is its serialization. The delimiters are escaped wherever they are data, so the parts are
// found again by searching for them.
import { missingArgs } from '../errors.ts';
import { inspect, inspectCustom } from '../inspect.ts';
import { defineInterface } from '../web-interface.ts';
import { toHref } from './href.ts';
import { ada } from './native.ts';
import { access, serialize, URLSearchParams } from './search-params.ts';

const HAS_TUPLE_ORIGIN = /^(https?|wss?|ftp):/;
const SHOWN =
  'href origin protocol username password host hostname port pathname search searchParams hash';
const ALREADY_PARSED = Symbol();

export function invalidUrl(input: string, base?: string): TypeError {
  const details = { code: 'ERR_INVALID_URL', input, ...(base !== undefined && { base }) };
  return Object.assign(new TypeError('Invalid URL'), details);
}

const parse = (input: unknown, base: unknown) =>
  toHref(`${input}`, base === undefined ? undefined : `${base}`);

const objectUrls = () => load<typeof import('./object-urls.ts')>('./object-urls.ts');

function endAt(href: string, delimiter: string, from: number, limit: number): number {
  const index = href.indexOf(delimiter, from);
  return index < 0 || index > limit ? limit : index;
}

export class URL {
  #href = '';
  #protocolEnd = 0;
  #hostStart = 0;
  /** Of the host with its port. Equal to `#protocolEnd` if there is no host at all. */
  #hostEnd = 0;
  #searchStart = 0;
  #hashStart = 0;
  #params: URLSearchParams | undefined;
  /** The query is serialized when it is next read, so that many changes take linear time. */
  #paramsChanged = false;

  constructor(input: unknown, base: unknown = undefined) {
    if (arguments.length === 0) throw missingArgs('url');
    if (base === ALREADY_PARSED) {
      this.#adopt(input as string);
      return;
    }
    const text = `${input}`;
    const baseText = base === undefined ? undefined : `${base}`;
    const href = toHref(text, baseText);
    if (href === undefined) throw invalidUrl(text, baseText);
    this.#adopt(href);
  }

  static parse(input: unknown, base: unknown = undefined): URL | null {
    if (arguments.length === 0) throw missingArgs('url');
    const href = parse(input, base);
    return href === undefined ? null : new URL(href, ALREADY_PARSED);
  }
  static canParse(input: unknown, base: unknown = undefined): boolean {
    if (arguments.length === 0) throw missingArgs('url');
    return parse(input, base) !== undefined;
  }

  static createObjectURL(blob: unknown): string {
    return objectUrls().createObjectURL(blob);
  }
  static revokeObjectURL(url: unknown): void {
    if (arguments.length === 0) throw missingArgs('url');
    objectUrls().revokeObjectURL(url);
  }

  #adopt(href: string): void {
    this.#href = href;
    this.#hashStart = endAt(href, '#', 0, href.length);
    this.#searchStart = endAt(href, '?', 0, this.#hashStart);
    const start = href.indexOf(':') + 1;
    this.#protocolEnd = this.#hostStart = this.#hostEnd = start;
    if (!href.startsWith('//', start)) return;
    this.#hostEnd = endAt(href, '/', start + 2, this.#searchStart);
    const at = endAt(href, '@', start, this.#hostEnd);
    this.#hostStart = at < this.#hostEnd ? at + 1 : start + 2;
  }

  #current(): string {
    if (this.#paramsChanged) {
      this.#paramsChanged = false;
      this.#adopt(ada.withSearch(this.#href, serialize(access.pairs(this.#params!))) ?? this.#href);
    }
    return this.#href;
  }

  #change(setter: typeof ada.withHost, value: unknown): void {
    const text = `${value}`;
    this.#adopt(setter(this.#current(), text) ?? this.#href);
  }

  #mirrorQuery(): void {
    this.#paramsChanged = false;
    if (!this.#params) return;
    access.link(this.#params, this.#search(), () => {
      this.#paramsChanged = true;
    });
  }

  #search(): string {
    const href = this.#current();
    return this.#hashStart - this.#searchStart > 1
      ? href.slice(this.#searchStart, this.#hashStart)
      : '';
  }

  #credentials(): string[] {
    return this.#href.slice(this.#protocolEnd + 2, this.#hostStart - 1).split(':');
  }

  #hostnameEnd(): number {
    const href = this.#href;
    const from =
      href[this.#hostStart] === '[' ? href.indexOf(']', this.#hostStart) : this.#hostStart;
    return endAt(href, ':', from, this.#hostEnd);
  }

  toString(): string {
    return this.#current();
  }
  get href(): string {
    return this.#current();
  }
  set href(value: unknown) {
    this.#current();
    const text = `${value}`;
    const href = ada.parse(text);
    if (href === undefined) throw invalidUrl(text);
    this.#adopt(href);
    this.#mirrorQuery();
  }
  get origin(): string {
    const href = this.#href;
    if (HAS_TUPLE_ORIGIN.test(href)) {
      return href.slice(0, this.#protocolEnd + 2) + href.slice(this.#hostStart, this.#hostEnd);
    }
    const inner = href.startsWith('blob:') ? URL.parse(this.pathname) : null;
    return inner && /^https?:/.test(inner.#href) ? inner.origin : 'null';
  }
  get protocol(): string {
    return this.#href.slice(0, this.#protocolEnd);
  }
  set protocol(value: unknown) {
    this.#change(ada.withProtocol, value);
  }
  get username(): string {
    return this.#credentials()[0];
  }
  set username(value: unknown) {
    this.#change(ada.withUsername, value);
  }
  get password(): string {
    return this.#credentials()[1] ?? '';
  }
  set password(value: unknown) {
    this.#change(ada.withPassword, value);
  }
  get host(): string {
    return this.#href.slice(this.#hostStart, this.#hostEnd);
  }
  set host(value: unknown) {
    this.#change(ada.withHost, value);
  }
  get hostname(): string {
    return this.#href.slice(this.#hostStart, this.#hostnameEnd());
  }
  set hostname(value: unknown) {
    this.#change(ada.withHostname, value);
  }
  get port(): string {
    return this.#href.slice(this.#hostnameEnd() + 1, this.#hostEnd);
  }
  set port(value: unknown) {
    this.#change(ada.withPort, value);
  }
  get pathname(): string {
    // With no host, "/." keeps a path that begins with two slashes from reading as one.
    const isGuarded =
      this.#hostEnd === this.#protocolEnd && this.#href.startsWith('/.//', this.#hostEnd);
    return this.#href.slice(this.#hostEnd + (isGuarded ? 2 : 0), this.#searchStart);
  }
  set pathname(value: unknown) {
    this.#change(ada.withPathname, value);
  }
  get search(): string {
    return this.#search();
  }
  set search(value: unknown) {
    this.#change(ada.withSearch, value);
    this.#mirrorQuery();
  }
  get searchParams(): URLSearchParams {
    if (!this.#params) {
      this.#params = new URLSearchParams();
      this.#mirrorQuery();
    }
    return this.#params;
  }
  get hash(): string {
    return this.#href.length - this.#hashStart > 1 ? this.#href.slice(this.#hashStart) : '';
  }
  set hash(value: unknown) {
    this.#change(ada.withHash, value);
  }
  toJSON(): string {
    return this.#current();
  }

  [inspectCustom](depth: number, options: object): unknown {
    if (depth < 0) return this;
    const parts = SHOWN.split(' ').map((name) => [name, this[name as keyof URL]]);
    return `${this.constructor.name} ${inspect(Object.fromEntries(parts), options)}`;
  }
}

defineInterface(URL);
for (const name of ['parse', 'canParse', 'createObjectURL', 'revokeObjectURL']) {
  Object.defineProperty(URL, name, { enumerable: true });
}
