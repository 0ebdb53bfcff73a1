// The fields of the `Url` objects that predate the URL standard, and their text.
import querystring, { type Query } from '../../../node/querystring.ts';
import { percentEscape } from '../percent.ts';

type TextField =
  | 'protocol'
  | 'auth'
  | 'host'
  | 'port'
  | 'hostname'
  | 'hash'
  | 'search'
  | 'pathname'
  | 'path'
  | 'href';
export type UrlRecord = Record<TextField, string | null> & {
  slashes: boolean | null;
  query: string | Query | null;
};

/** Whether the scheme is always followed by two slashes and a host. */
export const isSlashed = (protocol?: string | null): boolean =>
  /^(https?|wss?|ftp|gopher|file):?$/.test(protocol ?? '');

export function setRequestPath(url: UrlRecord): void {
  url.path = url.pathname || url.search ? (url.pathname ?? '') + (url.search ?? '') : null;
}

function authorityOf({ auth, host, hostname, port }: Partial<UrlRecord>): string {
  const user = auth ? `${querystring.escape(auth).replaceAll('%3A', ':')}@` : '';
  if (host) return user + host;
  if (!hostname) return '';
  const needsBrackets = hostname.includes(':') && !/^\[.*\]$/.test(hostname);
  return `${user}${needsBrackets ? `[${hostname}]` : hostname}${port ? `:${port}` : ''}`;
}

const prefixed = (mark: string, text: string) =>
  text === '' || text[0] === mark ? text : mark + text;

export function formatRecord(url: Partial<UrlRecord>): string {
  let protocol = url.protocol || '';
  if (protocol && !protocol.endsWith(':')) protocol += ':';
  const authority = authorityOf(url);
  let pathname = (url.pathname || '').replace(/[#?]/g, percentEscape);
  let slashes = protocol === 'file:';
  if (url.slashes || (authority && isSlashed(protocol))) {
    slashes = true;
    pathname = prefixed('/', pathname);
  }
  const query = url.search ? '' : querystring.stringify(url.query);
  const search = prefixed('?', (url.search || (query && `?${query}`)).replaceAll('#', '%23'));
  return `${protocol}${slashes ? '//' : ''}${authority}${pathname}${search}${prefixed('#', url.hash || '')}`;
}
