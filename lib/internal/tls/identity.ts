// `tls.checkServerIdentity`: whether a certificate was issued for the host that was asked for.
import { codedError } from '../errors.ts';
import { isIP } from '../net/ip.ts';
import { URL } from '../url/url.ts';
import type { Certificate } from './certificate.ts';

/** A kind, then a JSON string or text without a comma. */
const ALTERNATIVE_NAME = /(?:^|, )([^:,]*):(?:("(?:[^"\\]|\\.)*")|([^,]*))/gy;

function alternativesOf(text: string, kind: string): string[] {
  return Array.from(text.matchAll(ALTERNATIVE_NAME))
    .filter((match) => match[1] === kind)
    .map(([, , quoted, plain]) => plain ?? JSON.parse(quoted));
}

/** Only ASCII letters fold, since `toLowerCase` turns some other characters into them. */
const labelsOf = (name: string) =>
  name
    .replace(/\.$/, '')
    .replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
    .split('.');

/** One wildcard may stand in the first label, above a domain of at least two labels. */
function matchesPattern(host: string, pattern: string): boolean {
  const [first, ...domain] = labelsOf(pattern);
  const [hostFirst, ...hostDomain] = labelsOf(host);
  const isSound = [first, ...domain].every((label) => /^[!-~]+$/.test(label));
  if (!isSound || domain.join('.') !== hostDomain.join('.')) return false;
  const parts = first.split('*');
  if (parts.length === 1 || first.includes('xn--')) return first === hostFirst;
  const [before, after] = parts;
  return (
    parts.length === 2 &&
    domain.length >= 2 &&
    hostFirst.length >= Math.max(1, before.length + after.length) &&
    hostFirst.startsWith(before) &&
    hostFirst.endsWith(after)
  );
}

function canonicalAddress(address: string): string {
  return (
    (isIP(address) === 6 && URL.parse(`http://[${address}]`)?.hostname.slice(1, -1)) || address
  );
}

function findMismatch(host: string, { subject, subjectaltname = '' }: Certificate) {
  if (isIP(host)) {
    const addresses = alternativesOf(subjectaltname, 'IP Address')
      .filter(isIP)
      .map(canonicalAddress);
    if (addresses.includes(canonicalAddress(host))) return undefined;
    return `IP: ${host} is not in the cert's list: ${addresses.join(', ')}`;
  }
  const matches = (pattern: string) => matchesPattern(host, pattern);
  const names = alternativesOf(subjectaltname, 'DNS');
  if (names.length > 0) {
    if (names.some(matches)) return undefined;
    return `Host: ${host}. is not in the cert's altnames: ${subjectaltname}`;
  }
  if (!subject?.CN) return 'Cert does not contain a DNS name';
  if ([subject.CN].flat().some(matches)) return undefined;
  return `Host: ${host}. is not cert's CN: ${subject.CN}`;
}

export function checkServerIdentity(hostname: unknown, cert: Certificate): Error | undefined {
  const host = `${hostname}`.replace(/\.$/, '');
  const reason = findMismatch(host, cert);
  if (reason === undefined) return undefined;
  const message = `Hostname/IP does not match certificate's altnames: ${reason}`;
  return Object.assign(codedError(Error, 'ERR_TLS_CERT_ALTNAME_INVALID', message), {
    reason,
    host,
    cert,
  });
}
