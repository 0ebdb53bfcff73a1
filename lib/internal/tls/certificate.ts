// Certificates as the plain objects of `getPeerCertificate`.
import { bufferOver } from '../buffer/allocate.ts';
import type { CertificateFacts, CertificateNames } from './native.ts';

export interface Certificate {
  subject?: Record<string, string | string[] | undefined>;
  subjectaltname?: string;
  issuerCertificate?: Certificate;
  raw?: Uint8Array;
  [other: string]: unknown;
}

function groupParts(parts: string[], alwaysLists = false): Record<string, string | string[]> {
  const grouped: Record<string, string[]> = Object.create(null);
  for (let at = 0; at < parts.length; at += 2) {
    grouped[parts[at]] ??= [];
    grouped[parts[at]].push(parts[at + 1]);
  }
  for (const [name, values] of Object.entries(grouped)) {
    if (values.length === 1 && !alwaysLists) Reflect.set(grouped, name, values[0]);
  }
  return grouped;
}

export function namesToObject({ subject, alternativeNames }: CertificateNames): Certificate {
  const certificate: Certificate = { subject: groupParts(subject) };
  if (alternativeNames.length > 0) certificate.subjectaltname = alternativeNames.join(', ');
  return certificate;
}

export function factsToObject(facts: CertificateFacts): Certificate {
  const { subject, alternativeNames, issuer, access, isSelfIssued: _, ...others } = facts;
  const certificate = namesToObject({ subject, alternativeNames });
  certificate.issuer = groupParts(issuer);
  if (access.length > 0) certificate.infoAccess = groupParts(access, true);
  for (const [name, value] of Object.entries<{ length?: number }>(others)) {
    if (value.length !== 0)
      certificate[name] = value instanceof Uint8Array ? bufferOver(value) : value;
  }
  return certificate;
}

/** Each links to its issuer, and a root to itself. */
export function chainToObject(chain: CertificateFacts[]): Certificate {
  const certificates = chain.map(factsToObject);
  certificates.forEach((certificate, index) => {
    const issuer = certificates[chain[index].isSelfIssued ? index : index + 1];
    if (issuer) certificate.issuerCertificate = issuer;
  });
  return certificates[0] ?? {};
}
