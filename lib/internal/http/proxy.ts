// Proxies named by `http_proxy`, `https_proxy` and `no_proxy`. A plain request is sent to the
// proxy whole, and a secure one goes through a tunnel.
import net from '../../node/net.ts';
import { codedError } from '../errors.ts';
import { isIP } from '../net/ip.ts';
import { URL } from '../url/url.ts';
import type { AgentOptions } from './agent.ts';
import { type ProxyEnv, proxySetting } from './proxy-env.ts';
import { ClientRequest } from './request.ts';
import { authorityOf, basicCredentials } from './request-options.ts';
import type { Wire } from './wire.ts';

export interface ProxyRules {
  /** Nothing, if the destination is exempt. */
  proxyFor(destination: AgentOptions): URL | undefined;
}

const toNumber = (ipv4: string) =>
  ipv4.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);

function isExempt(rule: string, host: string, port: unknown): boolean {
  if (rule === '*' || rule === host || rule === authorityOf(host, port as number)) return true;
  const suffix = /^\*?(\..+)$/.exec(rule)?.[1];
  if (suffix) return host.endsWith(suffix) || rule === `.${host}`;
  const [first, last = ''] = rule.split('-');
  if (![first, last, host].every((address) => isIP(address) === 4)) return false;
  return toNumber(first) <= toNumber(host) && toNumber(host) <= toNumber(last);
}

export function readProxyRules(env: ProxyEnv, protocol: string): ProxyRules | undefined {
  const address = proxySetting(env, protocol === 'https:' ? 'https_proxy' : 'http_proxy');
  if (!address) return undefined;
  if (/[\r\n]/.test(address) || !URL.canParse(address)) {
    // The address may hold a password, so it is not shown.
    throw codedError(Error, 'ERR_PROXY_INVALID_CONFIG', `Invalid proxy URL for ${protocol}`);
  }
  const proxy = new URL(address);
  if (proxy.protocol !== 'http:' && proxy.protocol !== 'https:') return undefined;
  const rules = (proxySetting(env, 'no_proxy') ?? '').toLowerCase().split(/\s*,\s*/);
  return {
    proxyFor({ host = 'localhost', port, socketPath }) {
      const isDirect =
        socketPath || rules.some((rule) => isExempt(rule.trim(), host.toLowerCase(), port));
      return isDirect ? undefined : proxy;
    },
  };
}

function credentialsFor({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  const pair = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return { 'proxy-authorization': basicCredentials(pair) };
}

export function connectToProxy(proxy: URL, { timeout }: AgentOptions, connected?: Callback): Wire {
  const isSecure = proxy.protocol === 'https:';
  const host = proxy.hostname.replace(/^\[|\]$/g, '');
  const options = { host, port: proxy.port || (isSecure ? 443 : 80), timeout, noDelay: true };
  if (!isSecure) return net.connect(options, connected) as never;
  const { connect } = load<typeof import('../tls/connect.ts')>('../tls/connect.ts');
  return connect({ ...options, servername: isIP(host) ? undefined : host }, connected) as never;
}

export function addressToProxy(request: ClientRequest, options: AgentOptions, proxy: URL): void {
  if (request.method === 'CONNECT') return;
  for (const [name, value] of Object.entries(credentialsFor(proxy))) request.setHeader(name, value);
  request.setHeader('proxy-connection', request.shouldKeepAlive ? 'keep-alive' : 'close');
  if (!request.path.startsWith('/')) return;
  request.path = `http://${authorityOf(request.host, options.port, 80)}${request.path}`;
}

/** Calls back with a socket that reaches the destination. */
export function openTunnel(proxy: URL, destination: AgentOptions, done: Callback): void {
  const { timeout } = destination;
  const authority = authorityOf(destination.host ?? 'localhost', destination.port);
  const request = new ClientRequest({
    method: 'CONNECT',
    path: authority,
    headers: { ...credentialsFor(proxy), host: authority, connection: 'keep-alive' },
    timeout,
    createConnection: () => connectToProxy(proxy, destination),
  });
  const refusal = (reason: string) =>
    codedError(Error, 'ERR_PROXY_TUNNEL', `Failed to establish tunnel to ${authority}: ${reason}`);
  request.on('error', done);
  request.on('timeout', () => request.destroy(refusal(`timed out after ${timeout}ms`)));
  request.on('connect', ({ statusCode, statusMessage }, socket: Wire) => {
    socket.setTimeout!(0);
    if (statusCode === 200) return done(null, socket);
    socket.destroy();
    done(Object.assign(refusal(`HTTP/1.1 ${statusCode} ${statusMessage}`), { statusCode }));
  });
  request.end();
}
