// The lenient parser behind `url.parse`.
import querystring from '../../../node/querystring.ts';
import { invalidArgValue } from '../../errors.ts';
import { validateString } from '../../validate.ts';
import { ada } from '../native.ts';
import { percentEscape } from '../percent.ts';
import { invalidUrl } from '../url.ts';
import { formatRecord, isSlashed, setRequestPath, type UrlRecord } from './record.ts';

const MAX_HOSTNAME = 255;
const BARE_PATH = /^\/(?!\/\/)[^#@\s]*$/;
const ENDS_HOST = /[ "%';<>\\^`{|}]/;
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;
// What a name must not turn into when it is mapped to ASCII, or it would name another host.
const SPOOFS_HOST = /[\0\t\n\r #%/:<>?@[\\\]^|]/;
const SPOOFS_IPV6 = /[\0\t\n\r #%/<>?@\\^|]/;

function trim(text: string): string {
  const isBlank = (code: number) => code <= 0x20 || code === 0xa0 || code === 0xfeff;
  let start = 0;
  let end = text.length;
  while (start < end && isBlank(text.charCodeAt(start))) start++;
  while (end > start && isBlank(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** Splits where `pattern` first matches. The match begins the second part. */
function splitAt(text: string, pattern: RegExp): [string, string] {
  const index = text.search(pattern);
  return index < 0 ? [text, ''] : [text.slice(0, index), text.slice(index)];
}

/** Returns what follows the host. */
function readAuthority(url: UrlRecord, text: string, input: string): string {
  const [spaced, tail] = splitAt(text, /[/?#]/);
  const authority = spaced.replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [host, spill] = splitAt(authority.slice(at + 1), ENDS_HOST);
  const [given, port] = splitAt(host, /:\d*$/);
  if (port.length > 1) url.port = port.slice(1);
  const isIpv6 = given.startsWith('[') && given.endsWith(']');
  if (!isIpv6 && given.includes(':')) throw invalidArgValue('url', 'Invalid port in url', input);
  let hostname = given.length > MAX_HOSTNAME ? '' : given.toLowerCase();
  if (hostname !== '') {
    if (!isIpv6) hostname = ada.toASCII(hostname);
    if (hostname === '' || (isIpv6 ? SPOOFS_IPV6 : SPOOFS_HOST).test(hostname))
      throw invalidUrl(input);
  }
  url.host = url.port ? `${hostname}:${url.port}` : hostname;
  url.hostname = isIpv6 ? hostname.slice(1, -1) : hostname;
  const rest = spill + tail;
  return isIpv6 && rest[0] !== '/' ? `/${rest}` : rest;
}

function readResource(url: UrlRecord, text: string, parseQuery: unknown): void {
  const [resource, hash] = splitAt(text, /#/);
  const [pathname, search] = splitAt(resource, /\?/);
  url.hash = hash || null;
  url.search = search || null;
  url.query = parseQuery ? querystring.parse(search.slice(1)) : search ? search.slice(1) : null;
  url.pathname = pathname || (url.hostname && isSlashed(url.protocol) ? '/' : null);
  setRequestPath(url);
}

export function parseInto(
  url: UrlRecord,
  input: unknown,
  parseQuery?: unknown,
  slashesDenoteHost?: unknown,
): void {
  validateString(input, 'url');
  let rest = trim(input);
  if (rest.includes('\\')) {
    const [path, tail] = splitAt(rest, /[?#]/);
    rest = path.replaceAll('\\', '/') + tail;
  }
  if (!slashesDenoteHost && BARE_PATH.test(rest)) {
    readResource(url, rest, parseQuery);
    url.href = rest;
    return;
  }
  const protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  url.protocol = protocol;
  rest = rest.slice(protocol?.length);
  if (protocol !== 'javascript:') {
    if (
      rest.startsWith('//') &&
      (slashesDenoteHost || protocol || /^\/\/[^@/]+@[^@/]/.test(rest))
    ) {
      url.slashes = true;
      rest = rest.slice(2);
    }
    if (url.slashes || (protocol && !isSlashed(protocol))) rest = readAuthority(url, rest, input);
    rest = rest.replace(UNSAFE, percentEscape);
  }
  readResource(url, rest, parseQuery);
  url.href = formatRecord(url);
}
