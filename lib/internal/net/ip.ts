// Numeric addresses.
import { codedError, describeType } from '../errors.ts';

/** As bindings give and take one. The family is 4, 6, or 0 if `host` is a Unix socket's path. */
export type Address = [family: number, host: string, port: number];

export const { parseIp } = binding<{
  parseIp(text: string, isIPv6: boolean): [shortest: string, hexadecimal: string] | undefined;
}>('dns');

const IPV4 = /^(?:(?:25[0-5]|(?:2[0-4]|1\d|[1-9])?\d)(?:\.(?!$)|$)){4}$/;
const ZONE = /%[\w.:-]+$/;

export function isIPv4(input: unknown): boolean {
  return IPV4.test(input as string);
}

export function isIPv6(input: unknown): boolean {
  const text = `${input}`;
  return text.includes(':') && parseIp(withoutZone(text), true) !== undefined;
}

export function isIP(input: unknown): 0 | 4 | 6 {
  if (isIPv4(input)) return 4;
  return isIPv6(input) ? 6 : 0;
}

/** Drops the interface from an address such as `fe80::1%eth0`. */
export function withoutZone(address: string): string {
  const start = address.lastIndexOf('%');
  return start >= 0 && ZONE.test(address.slice(start)) ? address.slice(0, start) : address;
}

/** A port may be given as a number or as its numeral. */
export function toPort(given: unknown, name = 'Port'): number {
  const isNumeral = typeof given === 'string' && given.trim() !== '';
  const port = isNumeral ? Number(given) : given;
  if (typeof port === 'number' && Number.isInteger(port) && port >= 0 && port < 65536) {
    return port | 0;
  }
  const message = `${name} should be >= 0 and < 65536. Received ${describeType(given)}.`;
  throw codedError(RangeError, 'ERR_SOCKET_BAD_PORT', message);
}

export interface AddressInfo {
  address?: string;
  family?: string;
  port?: number;
}

/** What `address()` returns: nothing for a Unix socket or a failure. */
export function toAddressInfo(found: Address | number): AddressInfo {
  if (typeof found === 'number' || found[0] === 0) return {};
  return { address: found[1], family: `IPv${found[0]}`, port: found[2] };
}
