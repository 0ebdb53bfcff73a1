// Whom a context trusts when it is given no `ca`: the system's roots and NODE_EXTRA_CA_CERTS.
import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { codedError, invalidArgType, invalidArgValue } from '../errors.ts';
import { process } from '../process/object.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateString } from '../validate.ts';
import { type ContextHandle, contexts, orThrow } from './native.ts';

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
const HASHED_NAME = /^[0-9a-f]{8}\.\d+$/;

const fs = () => load<typeof import('../../node/fs.ts')>('../../node/fs.ts').default;
const systemFolder = () => process.env.SSL_CERT_DIR || '/etc/ssl/certs';
const certificatesIn = (text: string): string[] => text.match(PEM_CERTIFICATE) ?? [];

function readCertificates(file: string | undefined): string[] {
  if (!file) return [];
  try {
    return certificatesIn(fs().readFileSync(file, 'latin1') as string);
  } catch (error) {
    emitWarning(`Ignoring extra certs from \`${file}\`, load failed: ${(error as Error).message}`);
    return [];
  }
}

let extra: readonly string[] | undefined;
let system: readonly string[] | undefined;
let combined: readonly string[] | undefined;
/** What `setDefaultCACertificates` has put in the place of both. */
let chosen: readonly string[] | undefined;
let sharedTrust: ContextHandle | undefined;

function extraRoots(): readonly string[] {
  extra ??= Object.freeze(readCertificates(process.env.NODE_EXTRA_CA_CERTS));
  return extra;
}

export function systemRoots(): readonly string[] {
  if (system) return system;
  const files = systemFolder()
    .split(':')
    .filter((folder) => fs().existsSync(folder))
    .flatMap((folder) => {
      const names = (fs().readdirSync(folder) as string[]).filter((name) => HASHED_NAME.test(name));
      return names.map((name) => `${folder}/${name}`);
    });
  system = Object.freeze([
    ...new Set([...files, process.env.SSL_CERT_FILE].flatMap(readCertificates)),
  ]);
  return system;
}

/** Gives `context` a set of the default roots that it may add to. */
export function trustDefaultRoots(context: ContextHandle): void {
  if (!chosen) contexts.trustDirectory(context, systemFolder());
  const listed =
    chosen ?? new Set([...readCertificates(process.env.SSL_CERT_FILE), ...extraRoots()]);
  for (const certificate of listed) contexts.trust(context, Buffer.from(certificate), false);
}

export function shareDefaultRoots(context: ContextHandle): void {
  if (!sharedTrust) {
    sharedTrust = contexts.create();
    trustDefaultRoots(sharedTrust);
  }
  contexts.shareTrust(context, sharedTrust);
}

export function getCACertificates(type: unknown = 'default'): readonly string[] {
  validateString(type, 'type');
  if (type === 'system' || type === 'bundled') return systemRoots();
  if (type === 'extra') return extraRoots();
  if (type !== 'default') throw invalidArgValue('type', type);
  combined ??= Object.freeze([...new Set([...systemRoots(), ...extraRoots()])]);
  return chosen ?? combined;
}

export function setDefaultCACertificates(certificates: unknown): void {
  if (!Array.isArray(certificates)) throw invalidArgType('certs', 'Array', certificates);
  const scratch = contexts.create();
  const found = certificates.flatMap((each, index) => {
    if (typeof each !== 'string' && !ArrayBuffer.isView(each)) {
      throw invalidArgType(`certs[${index}]`, ['string', 'ArrayBufferView'], each);
    }
    const bytes = typeof each === 'string' ? Buffer.from(each) : bufferOver(each);
    orThrow(contexts.trust(scratch, bytes, false));
    return certificatesIn(bytes.toString('latin1'));
  });
  if (found.length === 0 && certificates.length > 0) {
    const message = 'No valid certificates found in the provided array';
    throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', message);
  }
  chosen = Object.freeze([...new Set(found)]);
  sharedTrust = scratch;
}
