// The arguments of `http.request`, and the head that they ask for.
import { Buffer } from '../buffer/buffer.ts';
import { codedError, invalidArgType } from '../errors.ts';
import { isURL } from '../url/file-url.ts';
import { urlToHttpOptions } from '../url/http-options.ts';
import { URL } from '../url/url.ts';
import type { Signal } from '../validate.ts';
import type { Agent } from './agent.ts';
import { invalidToken, isToken, type ParserSettings } from './checks.ts';
import type { GivenHeaders } from './outgoing-headers.ts';

export interface RequestOptions extends ParserSettings {
  protocol?: string;
  host?: string;
  hostname?: string;
  port?: number | string;
  defaultPort?: number;
  socketPath?: string;
  localAddress?: string;
  family?: number;
  servername?: string;
  method?: string;
  path?: string | null;
  auth?: string;
  headers?: GivenHeaders;
  uniqueHeaders?: string[];
  setHost?: boolean;
  setDefaultHeaders?: boolean;
  timeout?: number;
  highWaterMark?: number;
  signal?: Signal;
  agent?: Agent | false | null;
  _defaultAgent?: Agent;
  createConnection?: Callback;
}

/** From (url, options, callback), of which any may be left out. The options are a copy. */
export function readArguments(args: unknown[]): [RequestOptions, Callback | undefined] {
  const options: RequestOptions = Object.create(null);
  let callback: Callback | undefined;
  args.slice(0, 3).forEach((given, index) => {
    const url = index === 0 && typeof given === 'string' ? new URL(given) : given;
    if (typeof given === 'function') callback ??= given as Callback;
    else Object.assign(options, index === 0 && isURL(url) ? urlToHttpOptions(url) : given);
  });
  return [options, callback];
}

export function checkedPath(path: unknown): string {
  const text = String(path);
  if (!/[^!-\xff]/.test(text)) return text;
  const message = 'Request path contains unescaped characters';
  throw codedError(TypeError, 'ERR_UNESCAPED_CHARACTERS', message);
}

export function methodOf({ method }: RequestOptions): string {
  if (method != null && typeof method !== 'string') {
    throw invalidArgType('options.method', 'string', method);
  }
  if (method && !isToken(method)) throw invalidToken('Method', method);
  return method ? method.toUpperCase() : 'GET';
}

export function hostOf(options: RequestOptions): string {
  for (const name of ['hostname', 'host'] as const) {
    const host = options[name];
    if (host != null && typeof host !== 'string') {
      throw invalidArgType(`options.${name}`, ['string', 'undefined', 'null'], host);
    }
    if (host) return host;
  }
  return 'localhost';
}

/** Without an agent, the request has a connection of its own from `createConnection`. */
export function agentOf(options: RequestOptions, defaultAgent: Agent): Agent | undefined {
  const { agent } = options;
  if (agent === false) return new (defaultAgent.constructor as typeof Agent)();
  if (agent == null)
    return typeof options.createConnection === 'function' ? undefined : defaultAgent;
  if (typeof agent.addRequest === 'function') return agent;
  throw invalidArgType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

export function authorityOf(host: string, port?: number | string, defaultPort?: number): string {
  const isBareIpv6 = host.indexOf(':') !== host.lastIndexOf(':') && !host.startsWith('[');
  const name = isBareIpv6 ? `[${host}]` : host;
  return port && Number(port) !== defaultPort ? `${name}:${port}` : name;
}

export function basicCredentials(userAndPassword: string): string {
  return `Basic ${Buffer.from(userAndPassword).toString('base64')}`;
}
