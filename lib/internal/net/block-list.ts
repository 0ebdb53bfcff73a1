// `net.BlockList`. Every rule is a range of 128-bit numbers, with IPv4 at its place inside IPv6,
// so that an address matches under either spelling.
import { invalidArgType, invalidArgValue } from '../errors.ts';
import { inspect, inspectCustom } from '../inspect.ts';
import { validateArray, validateInt32, validateString } from '../validate.ts';
import { parseIp, withoutZone } from './ip.ts';
import { SocketAddress } from './socket-address.ts';

type Given = string | SocketAddress;
/** `text` is how `rules` shows it. */
type Rule = { text: string; first: bigint; last: bigint };

const MAPPED_IPV4 = 0xffffn << 32n;
const RULE_TEXT = /^(Address|Range|Subnet): (IPv[46]) ([\da-fA-F:.]+)(?:[-/]([\da-fA-F:.]+))?$/;

function toNumber(address: string, isIPv6: boolean): bigint | undefined {
  const digits = parseIp(isIPv6 ? withoutZone(address) : address, isIPv6)?.[1];
  return digits === undefined ? undefined : BigInt(`0x${digits}`) | (isIPv6 ? 0n : MAPPED_IPV4);
}

function resolve(given: Given, family: string, name: string) {
  if (!SocketAddress.isSocketAddress(given)) {
    validateString(given, name);
    validateString(family, 'family');
    return resolve(new SocketAddress({ address: given, family }), family, name);
  }
  const isIPv6 = given.family === 'ipv6';
  const { address } = given;
  return { address, isIPv6, label: isIPv6 ? 'IPv6' : 'IPv4', number: toNumber(address, isIPv6)! };
}

function addressRule(given: Given, family: string): Rule {
  const { label, address, number } = resolve(given, family, 'address');
  return { text: `Address: ${label} ${address}`, first: number, last: number };
}

function rangeRule(start: Given, end: Given, family: string): Rule {
  const from = resolve(start, family, 'start');
  const to = resolve(end, family, 'end');
  if (from.number > to.number) throw invalidArgValue('start', start, 'must come before end');
  const text = `Range: ${from.label} ${from.address}-${to.address}`;
  return { text, first: from.number, last: to.number };
}

function subnetRule(network: Given, prefix: number, family: string): Rule {
  const { label, address, number, isIPv6 } = resolve(network, family, 'network');
  const width = isIPv6 ? 128 : 32;
  validateInt32(prefix, 'prefix', 0, width);
  const hostBits = (1n << BigInt(width - prefix)) - 1n;
  const text = `Subnet: ${label} ${address}/${prefix}`;
  return { text, first: number & ~hostBits, last: number | hostBits };
}

function cidrRule(cidr: unknown): Rule {
  validateString(cidr, 'cidr');
  const slash = cidr.lastIndexOf('/');
  if (slash < 0)
    throw invalidArgValue('cidr', cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  const prefix = cidr.slice(slash + 1);
  if (!/^\d+$/.test(prefix))
    throw invalidArgValue('cidr', cidr, 'prefix length must be a valid integer');
  return subnetRule(cidr.slice(0, slash), Number(prefix), cidr.includes(':') ? 'ipv6' : 'ipv4');
}

function without(rules: Rule[], { text }: Rule): Rule[] {
  return rules.filter((rule) => rule.text !== text);
}

export class BlockList {
  static PRIVATE_RANGES = Object.freeze([
    ...['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'],
    ...['127.0.0.0/8', '::1/128', '169.254.0.0/16', 'fe80::/10', 'fc00::/7'],
  ]);

  /** Single addresses are the rules that lists have by the thousand, so they are looked up. */
  #addresses = new Map<bigint, Rule>();
  #subnets: Rule[] = [];
  #ranges: Rule[] = [];

  static isBlockList(value: unknown): value is BlockList {
    return typeof value === 'object' && value !== null && #addresses in value;
  }

  addAddress(address: Given, family = 'ipv4'): void {
    const rule = addressRule(address, family);
    this.#addresses.set(rule.first, rule);
  }

  addAddresses(addresses: Given[], family = 'ipv4'): void {
    validateArray(addresses, 'addresses');
    for (const rule of addresses.map((each) => addressRule(each, family))) {
      this.#addresses.set(rule.first, rule);
    }
  }

  addRange(start: Given, end: Given, family = 'ipv4'): void {
    this.#ranges.push(rangeRule(start, end, family));
  }

  addSubnet(network: Given, prefix: number, family = 'ipv4'): void {
    this.#subnets.push(subnetRule(network, prefix, family));
  }

  addCIDR(cidr: string): void {
    this.#subnets.push(cidrRule(cidr));
  }

  addCIDRs(cidrs: string[]): void {
    validateArray(cidrs, 'cidrs');
    for (const rule of cidrs.map(cidrRule)) this.#subnets.push(rule);
  }

  removeAddress(address: Given, family = 'ipv4'): void {
    this.#addresses.delete(addressRule(address, family).first);
  }

  removeRange(start: Given, end: Given, family = 'ipv4'): void {
    this.#ranges = without(this.#ranges, rangeRule(start, end, family));
  }

  removeSubnet(network: Given, prefix: number, family = 'ipv4'): void {
    this.#subnets = without(this.#subnets, subnetRule(network, prefix, family));
  }

  removeCIDR(cidr: string): void {
    this.#subnets = without(this.#subnets, cidrRule(cidr));
  }

  clear(): void {
    this.#addresses.clear();
    this.#subnets = [];
    this.#ranges = [];
  }

  check(given: Given, family = 'ipv4'): boolean {
    if (SocketAddress.isSocketAddress(given)) return this.check(given.address, given.family);
    validateString(given, 'address');
    validateString(family, 'family');
    const kind = family.toLowerCase();
    const number =
      kind === 'ipv4' || kind === 'ipv6' ? toNumber(given, kind === 'ipv6') : undefined;
    if (number === undefined) return false;
    const covers = ({ first, last }: Rule) => first <= number && number <= last;
    return this.#addresses.has(number) || this.#subnets.some(covers) || this.#ranges.some(covers);
  }

  get rules(): string[] {
    const all = [...this.#ranges, ...this.#subnets, ...this.#addresses.values()];
    return all.map(({ text }) => text).reverse();
  }

  get size(): number {
    return this.#addresses.size + this.#subnets.length + this.#ranges.length;
  }

  toJSON(): string[] {
    return this.rules;
  }

  /** Adds what `toJSON` returned, or its JSON text. Lines that are not rules are skipped. */
  fromJSON(data: unknown): void {
    const lines = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(lines) || lines.some((line) => typeof line !== 'string')) {
      throw invalidArgType('data', ['string', 'string[]'], lines);
    }
    for (const line of lines) {
      const [, kind, family, first, second] = RULE_TEXT.exec(line) ?? [];
      if (kind === 'Address') this.addAddress(first, family);
      else if (kind === 'Range') this.addRange(first, second, family);
      else if (kind === 'Subnet') this.addSubnet(first, Number(second), family);
    }
  }

  [inspectCustom](depth: number, options: object): unknown {
    return depth < 0 ? this : `BlockList ${inspect({ rules: this.rules }, options)}`;
  }
}

export function validateBlockList(value: unknown): BlockList {
  if (BlockList.isBlockList(value)) return value;
  throw invalidArgType('options.blockList', 'net.BlockList', value);
}
