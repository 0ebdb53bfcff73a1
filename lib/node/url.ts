import { Buffer } from '../internal/buffer/buffer.ts';
import { invalidArgType, missingArgs } from '../internal/errors.ts';
import { unsupportedFunction } from '../internal/unsupported.ts';
import {
  fileURLToPath,
  pathOfFileUrl,
  pathToFileURL,
  readFileUrl,
} from '../internal/url/file-url.ts';
import { urlToHttpOptions } from '../internal/url/http-options.ts';
import { parseInto } from '../internal/url/legacy/parse.ts';
import { formatRecord, type UrlRecord } from '../internal/url/legacy/record.ts';
import { resolveInto } from '../internal/url/legacy/resolve.ts';
import { ada } from '../internal/url/native.ts';
import { percentDecodeToBytes } from '../internal/url/percent.ts';
import { URLSearchParams } from '../internal/url/search-params.ts';
import { URL } from '../internal/url/url.ts';
import { validateObject } from '../internal/validate.ts';

interface Url extends UrlRecord {
  format(): string;
  resolveObject(reference: unknown): Url;
}

// A function, since packages call it on objects of their own.
const Url = function (this: UrlRecord) {
  this.protocol = null;
  this.slashes = null;
  this.auth = null;
  this.host = null;
  this.port = null;
  this.hostname = null;
  this.hash = null;
  this.search = null;
  this.query = null;
  this.pathname = null;
  this.path = null;
  this.href = null;
} as unknown as new () => Url;

function parse(input: unknown, parseQuery?: boolean, slashesDenoteHost?: boolean): Url {
  if (input instanceof Url) return input;
  const url = new Url();
  parseInto(url, input, parseQuery, slashesDenoteHost);
  return url;
}

const parseReference = (input: unknown) => parse(input, false, true);

Object.assign(Url.prototype, {
  parse(this: Url, input: unknown, parseQuery?: boolean, slashesDenoteHost?: boolean) {
    parseInto(this, input, parseQuery, slashesDenoteHost);
    return this;
  },
  format(this: Url) {
    return formatRecord(this);
  },
  resolve(this: Url, reference: unknown) {
    return this.resolveObject(reference).format();
  },
  resolveObject(this: Url, reference: unknown) {
    const url = Object.assign(new Url(), this);
    resolveInto(
      url,
      typeof reference === 'string' ? parseReference(reference) : (reference as Url),
    );
    return url;
  },
});

function formatStandard(given: URL, options: Record<string, unknown>): string {
  validateObject(options, 'options');
  const url = new URL(given.href);
  if (!(options.fragment ?? true)) url.hash = '';
  if (!(options.search ?? true)) url.search = '';
  if (!(options.auth ?? true)) url.username = url.password = '';
  const { href, hostname, username, password } = url;
  if (!options.unicode || hostname === '') return href;
  const start = username || password ? href.indexOf('@') + 1 : url.protocol.length + 2;
  return href.slice(0, start) + ada.toUnicode(hostname) + href.slice(start + hostname.length);
}

function format(url: unknown, options?: Record<string, unknown>): string {
  if (typeof url === 'string') return parse(url).format();
  if (url === null || typeof url !== 'object')
    throw invalidArgType('urlObject', ['Object', 'string'], url);
  return url instanceof URL ? formatStandard(url, options || {}) : formatRecord(url);
}

function domainToASCII(domain: unknown): string {
  if (arguments.length === 0) throw missingArgs('domain');
  // A setter that refuses its value leaves the host as it was, so two must agree.
  const [first, second] = ['ws://a', 'ws://b'].map((href) => ada.withHostname(href, `${domain}`));
  return first === second ? new URL(first).hostname : '';
}

function domainToUnicode(domain: unknown): string {
  if (arguments.length === 0) throw missingArgs('domain');
  return ada.toUnicode(domainToASCII(domain));
}

function fileURLToPathBuffer(url: unknown, options?: { windows?: boolean }): Uint8Array {
  const toByteString = (text: string) => Buffer.from(percentDecodeToBytes(text)).toString('latin1');
  return Buffer.from(pathOfFileUrl(readFileUrl(url), options?.windows, toByteString), 'latin1');
}

export default {
  Url,
  parse,
  resolve: (base: unknown, reference: unknown) =>
    parseReference(base).resolveObject(parseReference(reference)).format(),
  resolveObject: (base: unknown, reference: unknown) =>
    base ? parseReference(base).resolveObject(reference) : reference,
  format,
  URL,
  URLPattern: unsupportedFunction('URLPattern'),
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
  pathToFileURL,
  fileURLToPath,
  fileURLToPathBuffer,
  urlToHttpOptions,
};
