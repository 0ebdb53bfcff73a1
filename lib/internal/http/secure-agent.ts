// `https.Agent`: keeps apart sockets whose TLS settings differ, and resumes their sessions.
import { bufferOver } from '../buffer/allocate.ts';
import { callable } from '../callable.ts';
import { type TlsConnectOptions, replaceable as tls } from '../tls/connect.ts';
import { Agent, type AgentOptions, globalAgentOptions, PROXY } from './agent.ts';
import type { Wire } from './wire.ts';

type Options = AgentOptions &
  Partial<Omit<TlsConnectOptions, keyof AgentOptions>> & { maxCachedSessions?: number };

const SESSIONS = Symbol('sessions');
const DISTINGUISHING = `ca cert clientCertEngine ciphers key pfx rejectUnauthorized servername
  minVersion maxVersion secureProtocol crl honorCipherOrder ecdhCurve dhparam secureOptions
  sessionIdContext sigalgs privateKeyIdentifier privateKeyEngine`.split(/\s+/);

const serialNumbers = new WeakMap<object, number>();
let lastSerialNumber = 0;

/** For what has no text, such as a context or a function: only the same one is equal. */
function serialNumberOf(value: object): string {
  if (!serialNumbers.has(value)) serialNumbers.set(value, ++lastSerialNumber);
  return `#${serialNumbers.get(value)}`;
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join();
  if (typeof value !== 'object' || value === null) return `${value ?? ''}`;
  if (ArrayBuffer.isView(value)) return bufferOver(value).toString('latin1');
  return Object.values(value).map(textOf).join();
}

class SecurePool extends Agent {
  declare maxCachedSessions: number;
  /** By the name of their sockets, the oldest first. */
  declare [SESSIONS]: Map<string, Uint8Array>;

  override createConnection(...args: unknown[]): Wire | undefined {
    const [port, host] = args;
    const options: Options = { ...args.find((each) => typeof each === 'object' && each !== null) };
    if (typeof port === 'number') options.port = port;
    if (typeof host === 'string') options.host = host;
    const done = args.findLast((each) => typeof each === 'function') as Callback | undefined;
    const proxy = done && this[PROXY]?.proxyFor(options);
    if (!proxy) return connect(this, options, done);
    const { openTunnel } = load<typeof import('./proxy.ts')>('./proxy.ts');
    openTunnel(proxy, options, (error, socket) => {
      done(error, socket && connect(this, { ...options, socket }));
    });
    return undefined;
  }

  override getName(options: Options = {}): string {
    const settings = DISTINGUISHING.map((name) => {
      const value = Reflect.get(options, name);
      if (name === 'servername' && value === options.host) return '';
      return name === 'sigalgs' && value ? JSON.stringify(value) : textOf(value);
    });
    // A socket that was verified one way must not serve a request that asks for another.
    const verifiers = [options.secureContext, options.checkServerIdentity].filter(
      (each) => each != null,
    );
    return [
      super.getName(options),
      ...settings,
      ...verifiers.map((each) => serialNumberOf(Object(each))),
    ].join(':');
  }
}

function connect(agent: SecurePool, options: Options, connected?: Callback): Wire {
  const name = options._agentKey;
  const sessions = agent[SESSIONS];
  const socket = tls.connect({ session: sessions.get(name!), ...options }, connected);
  if (name === undefined || agent.maxCachedSessions === 0) return socket as never;
  socket.on('session', (session: Uint8Array) => {
    if (!sessions.has(name) && sessions.size >= agent.maxCachedSessions) {
      sessions.delete(sessions.keys().next().value!);
    }
    sessions.set(name, session);
  });
  socket.once('close', (hadError: boolean) => hadError && sessions.delete(name));
  return socket as never;
}

export type SecureAgent = SecurePool;
export const SecureAgent = callable('Agent', SecurePool, function (options?: Options) {
  const { defaultPort = 443, protocol = 'https:', maxCachedSessions = 100 } = options ?? {};
  Agent.call(this, { ...options, defaultPort, protocol });
  this.maxCachedSessions = maxCachedSessions;
  this[SESSIONS] = new Map();
});

export const secureDefaults = { agent: new SecureAgent(globalAgentOptions()) };
