// `net.SocketAddress`.
import { codedError, invalidArgValue } from '../errors.ts';
import { inspect, inspectCustom } from '../inspect.ts';
import { validateObject, validateString, validateUint32 } from '../validate.ts';
import { parseIp, toPort, withoutZone } from './ip.ts';

interface Fields {
  address: string;
  port: number;
  family: string;
  flowlabel: number;
}

function toFamily(given: unknown, name: string): string {
  const family = typeof given === 'string' ? given.toLowerCase() : given;
  if (family !== 'ipv4' && family !== 'ipv6') throw invalidArgValue(name, family);
  return family;
}

export class SocketAddress {
  #fields: Fields;

  constructor(options: Partial<Fields> = {}) {
    validateObject(options, 'options');
    const { family: givenFamily = 'ipv4', port = 0, flowlabel = 0 } = options;
    const family = toFamily(givenFamily, 'options.family');
    const isIPv6 = family === 'ipv6';
    const { address = isIPv6 ? '::' : '127.0.0.1' } = options;
    validateString(address, 'options.address');
    const number = toPort(port, 'options.port');
    validateUint32(flowlabel, 'options.flowlabel');
    const shortest = parseIp(isIPv6 ? withoutZone(address) : address, isIPv6)?.[0];
    if (!shortest) throw codedError(Error, 'ERR_INVALID_ADDRESS', 'Invalid socket address');
    const label = isIPv6 ? flowlabel & 0xfffff : 0;
    this.#fields = { address: shortest, port: number, family, flowlabel: label };
  }

  static isSocketAddress(value: unknown): value is SocketAddress {
    return typeof value === 'object' && value !== null && #fields in value;
  }

  /** Reads an address and an optional port as they are written in a URL. */
  static parse(input: string): SocketAddress | undefined {
    validateString(input, 'input');
    const { URL } = load<typeof import('../url/url.ts')>('../url/url.ts');
    const url = URL.parse(`http://${input}`);
    if (!url) return undefined;
    const isIPv6 = url.hostname.startsWith('[');
    const address = isIPv6 ? url.hostname.slice(1, -1) : url.hostname;
    if (!parseIp(address, isIPv6)) return undefined;
    // The URL forgets its scheme's own port.
    const port = Number(url.port || (/:0*80$/.test(input) ? 80 : 0));
    return new SocketAddress({ address, port, family: isIPv6 ? 'ipv6' : 'ipv4' });
  }

  get address(): string {
    return this.#fields.address;
  }

  get port(): number {
    return this.#fields.port;
  }

  get family(): string {
    return this.#fields.family;
  }

  get flowlabel(): number {
    return this.#fields.flowlabel;
  }

  toJSON(): Fields {
    return { ...this.#fields };
  }

  [inspectCustom](depth: number, options: object): unknown {
    return depth < 0 ? this : `SocketAddress ${inspect(this.toJSON(), options)}`;
  }
}
