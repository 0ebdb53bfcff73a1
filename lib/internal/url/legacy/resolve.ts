// Reference resolution for `url.resolve`: RFC 3986, section 5.2, with a base that may be relative.
import { formatRecord, isSlashed, setRequestPath, type UrlRecord } from './record.ts';

/** A relative path keeps the `..` segments that it cannot resolve. */
function removeDots(path: string, isRooted: boolean): string {
  const segments = path.split('/');
  if (path.startsWith('/')) segments.shift();
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === '.') continue;
    if (segment !== '..') kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (!isRooted) kept.push('..');
  }
  if (/^\.\.?$/.test(segments.at(-1)!) && kept.at(-1) !== '') kept.push('');
  return (isRooted ? '/' : '') + kept.join('/');
}

const merge = (base: string, reference: string) =>
  reference.startsWith('/') ? reference : base.slice(0, base.lastIndexOf('/') + 1) + reference;

function takeAuthority(url: UrlRecord, { auth, host, hostname, port }: UrlRecord): void {
  Object.assign(url, { auth: auth || (host === url.host ? url.auth : null), host, hostname, port });
}

/** In `mailto:a@b/c` and the like, the host counts as the path's first segment. */
function resolveWithoutSlashes(url: UrlRecord, reference: UrlRecord): void {
  const whole = (of: UrlRecord) => (of.host ?? '') + (of.pathname ?? '');
  const path = reference.host ? whole(reference) : merge(whole(url), whole(reference));
  const isRooted = path.startsWith('/');
  const [first, ...rest] = removeDots(path, isRooted)
    .replace(/^(\.\.\/)+/, '')
    .split('/');
  const at = first.indexOf('@');
  if (reference.host) url.auth = reference.auth;
  if (at > 0) url.auth = first.slice(0, at);
  url.host = url.hostname = at > 0 ? first.slice(at + 1) : first;
  url.port = null;
  url.pathname = rest.length > 0 ? `/${rest.join('/')}` : null;
}

function resolvePath(url: UrlRecord, reference: UrlRecord): void {
  if (url.protocol && !isSlashed(url.protocol) && !url.slashes && !reference.slashes) {
    resolveWithoutSlashes(url, reference);
    return;
  }
  if (reference.host !== null) takeAuthority(url, reference);
  const given = reference.pathname ?? '';
  const path = reference.host ? given : merge(url.pathname ?? '', given);
  url.pathname = path ? removeDots(path, Boolean(url.host) || path.startsWith('/')) || null : null;
}

/** The scheme's host is the first name in the path, as in `http:example.com`. */
function findHostInPath(url: UrlRecord): void {
  const [, host, pathname] = /^\/*([^/]*)(.*)$/s.exec(url.pathname ?? '')!;
  Object.assign(url, { host, hostname: host, pathname: pathname || '/' });
}

/** Turns `url`, a copy of the base, into the result. */
export function resolveInto(url: UrlRecord, reference: UrlRecord): void {
  url.hash = reference.hash;
  const { protocol, slashes, search, query } = reference;
  if (protocol ? protocol !== url.protocol : slashes) {
    const hadSlashes = url.slashes;
    Object.assign(url, reference, { protocol: protocol ?? url.protocol });
    if (isSlashed(protocol)) {
      url.slashes ||= hadSlashes;
      if (!url.host && protocol !== 'file:') findHostInPath(url);
    }
    if (isSlashed(url.protocol) && url.hostname) url.pathname ||= '/';
  } else if (reference.host || reference.pathname) {
    resolvePath(url, reference);
    Object.assign(url, { search, query, slashes: url.slashes || slashes });
  } else if (search !== null) Object.assign(url, { search, query });
  setRequestPath(url);
  url.href = formatRecord(url);
}
