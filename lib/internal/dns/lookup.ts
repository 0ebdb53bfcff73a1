// Look-ups through the system's resolver, on the pool.
import { invalidArgType, invalidArgValue } from '../errors.ts';
import { option } from '../launch.ts';
import { nextTick } from '../loop/ticks.ts';
import { type Address, isIP, toPort } from '../net/ip.ts';
import { timeOperation } from '../perf/operations.ts';
import { errnoError } from '../system-error.ts';
import {
  refuseNullBytes,
  validateBoolean,
  validateNumber,
  validateOneOf,
  validateString,
} from '../validate.ts';

const native = binding<{
  lookup(
    name: string,
    family: number,
    hints: number,
    done: (found: Address[] | number) => void,
  ): void;
  lookupService(address: Address, done: (found: [string, string] | number) => void): void;
}>('dns');

export interface LookupAddress {
  address: string;
  family: number;
}

interface Query {
  hostname: string;
  family: number;
  hints: number;
  all: boolean;
  order: string;
}

/** `getaddrinfo`'s flags on Linux. */
export const HINTS = { ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 };
const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
let defaultOrder: string | undefined;

export function getDefaultResultOrder(): string {
  return defaultOrder ?? option('--dns-result-order') ?? 'verbatim';
}

export function setDefaultResultOrder(order: unknown): void {
  validateOneOf(order, 'dnsOrder', ORDERS);
  defaultOrder = order;
}

function resolverError(errno: number, syscall: string, hostname: string): Error {
  const error = errnoError(errno, syscall, hostname, { hostname });
  if (error.code !== 'EAI_NODATA' && error.code !== 'EAI_NONAME') return error;
  return Object.assign(new Error(`${syscall} ENOTFOUND ${hostname}`), error, { code: 'ENOTFOUND' });
}

function toOptions(given: unknown): Record<string, unknown> {
  if (typeof given === 'number') {
    validateOneOf(given, 'family', [0, 4, 6]);
    return { family: given };
  }
  if (given !== undefined && typeof given !== 'object') {
    throw invalidArgType('options', ['integer', 'object'], given);
  }
  return (given ?? {}) as Record<string, unknown>;
}

export function toQuery(hostname: unknown, given: unknown): Query {
  if (hostname) validateString(hostname, 'hostname');
  const options = toOptions(given);
  const hints = options.hints ?? 0;
  validateNumber(hints, 'options.hints');
  if ((hints & ~(HINTS.ADDRCONFIG | HINTS.ALL | HINTS.V4MAPPED)) !== 0) {
    throw invalidArgValue('hints', hints >>> 0);
  }
  const named = options.family === 'IPv4' || options.family === 'IPv6';
  const family = named ? Number((options.family as string)[3]) : (options.family ?? 0);
  validateOneOf(family, 'options.family', [0, 4, 6]);
  const all = options.all ?? false;
  validateBoolean(all, 'options.all');
  let order: unknown = getDefaultResultOrder();
  if (options.verbatim != null) {
    validateBoolean(options.verbatim, 'options.verbatim');
    order = options.verbatim ? 'verbatim' : 'ipv4first';
  }
  order = options.order ?? order;
  validateOneOf(order, 'options.order', ORDERS);
  if (typeof hostname !== 'string' || hostname === '') {
    throw invalidArgValue('hostname', hostname, 'must be a non-empty string');
  }
  refuseNullBytes(hostname, 'hostname');
  return { hostname, family, hints: hints | 0, all, order };
}

function toAscii(hostname: string): string {
  if (!/\P{ASCII}/u.test(hostname)) return hostname;
  return load<typeof import('../../node/url.ts')>('../../node/url.ts').default.domainToASCII(
    hostname,
  );
}

/** There is at least one address unless there is an error. */
export function findAddresses(
  { hostname, family, hints, order }: Query,
  done: (error: Error | null, found: LookupAddress[]) => void,
): void {
  const literal = isIP(hostname);
  if (literal) {
    nextTick(done, null, [{ address: hostname, family: literal }]);
    return;
  }
  const timed = timeOperation('dns', 'lookup');
  native.lookup(toAscii(hostname), family, hints, (found) => {
    if (typeof found === 'number') return done(resolverError(found, 'getaddrinfo', hostname), []);
    if (order !== 'verbatim') found.sort(([a], [b]) => (order === 'ipv4first' ? a - b : b - a));
    timed?.({
      hostname,
      family,
      hints,
      verbatim: order === 'verbatim',
      order,
      addresses: found.map(([, address]) => address),
    });
    done(
      null,
      found.map(([kind, address]) => ({ address, family: kind })),
    );
  });
}

export function toServiceAddress(address: string, port: unknown): Address {
  const family = isIP(address);
  if (!family) throw invalidArgValue('address', address);
  return [family, `${address}`, toPort(port)];
}

export function findService(
  address: Address,
  done: (error: Error | null, hostname?: string, service?: string) => void,
): void {
  const [, host, port] = address;
  const timed = timeOperation('dns', 'lookupService');
  native.lookupService(address, (found) => {
    if (typeof found === 'number') return done(resolverError(found, 'getnameinfo', host));
    timed?.({ host, port, hostname: found[0], service: found[1] });
    done(null, ...found);
  });
}
