// `Agent`: a pool of sockets for each origin, and a queue for the requests that must wait.
// Packages read its three tables and override its methods, so both keep Node's shape.
import net from '../../node/net.ts';
import { type AsyncContext, getAsyncContext, setAsyncContext } from '../async-context.ts';
import { callable } from '../callable.ts';
import { invalidArgType } from '../errors.ts';
import { EventEmitter } from '../events/emitter.ts';
import { isIP } from '../net/ip.ts';
import { validateNumber, validateOneOf } from '../validate.ts';
import { debug } from './channels.ts';
import type { ProxyRules } from './proxy.ts';
import { type ProxyEnv, proxyEnvAtLaunch } from './proxy-env.ts';
import type { ClientRequest } from './request.ts';
import type { RequestOptions } from './request-options.ts';
import type { Wire } from './wire.ts';

export interface AgentOptions extends RequestOptions {
  keepAlive?: boolean;
  keepAliveMsecs?: number;
  keepAliveInitialDelay?: number;
  agentKeepAliveTimeoutBuffer?: number;
  maxSockets?: number;
  maxFreeSockets?: number;
  maxTotalSockets?: number;
  scheduling?: 'fifo' | 'lifo';
  noDelay?: boolean;
  encoding?: null;
  proxyEnv?: ProxyEnv;
  _agentKey?: string;
}

type Table<Item> = Record<string, Item[] | undefined>;
type SocketCallback = (error?: Error | null, socket?: Wire) => void;

/** Lets an agent change a request that goes by way of a proxy, before its head is written. */
export const ROUTE = Symbol('route');
export const PROXY = Symbol('proxy');
/** What a queued request needs, should it get to open a socket. */
const waiting = new WeakMap<ClientRequest, { options: AgentOptions; context: AsyncContext }>();
const proxies = () => load<typeof import('./proxy.ts')>('./proxy.ts');

class Pool extends EventEmitter {
  declare options: AgentOptions;
  declare defaultPort: number;
  declare protocol: string;
  declare requests: Table<ClientRequest>;
  declare sockets: Table<Wire>;
  declare freeSockets: Table<Wire>;
  declare keepAlive: boolean;
  declare keepAliveMsecs: number;
  declare agentKeepAliveTimeoutBuffer: number;
  declare maxSockets: number;
  declare maxFreeSockets: number;
  declare maxTotalSockets: number;
  declare totalSocketCount: number;
  declare scheduling: string;
  declare [PROXY]: ProxyRules | undefined;

  createConnection(...args: unknown[]): Wire | undefined {
    const proxy = this[PROXY]?.proxyFor(args[0] as AgentOptions);
    if (proxy) return proxies().connectToProxy(proxy, args[0] as AgentOptions, args[1] as Callback);
    return net.createConnection(...args) as never;
  }

  [ROUTE](request: ClientRequest, options: AgentOptions): void {
    const proxy = this.protocol === 'http:' && this[PROXY]?.proxyFor(options);
    if (proxy) proxies().addressToProxy(request, options, proxy);
  }

  getName({ host, port, localAddress, family, socketPath }: AgentOptions = {}): string {
    let name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    if (family === 4 || family === 6) name += `:${family}`;
    return socketPath ? `${name}:${socketPath}` : name;
  }

  addRequest(request: ClientRequest, given: AgentOptions | string, port?: number, local?: string) {
    const asked = typeof given === 'string' ? { host: given, port, localAddress: local } : given;
    const options = connectionOptions(this, request, asked);
    const name = this.getName(options);
    const socket = takeFreeSocket(this, name);
    this.sockets[name] ??= [];
    const open = this.sockets[name].length + (this.freeSockets[name]?.length ?? 0);
    if (socket) {
      this.reuseSocket(socket, request);
      lend(this, request, socket);
      this.sockets[name].push(socket);
    } else if (open < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      this.createSocket(request, options, (error, made) => {
        if (error) request.onSocket(made, error);
        else lend(this, request, made!);
      });
    } else {
      waiting.set(request, { options, context: getAsyncContext() });
      append(this.requests, name, request);
    }
  }

  createSocket(request: ClientRequest, given: AgentOptions, callback: SocketCallback): void {
    const options = connectionOptions(this, request, given);
    const name = this.getName(options);
    options.timeout = request.timeout || this.options.timeout || undefined;
    debug('opening a connection for %s', options.host);
    options._agentKey = name;
    options.encoding = null;
    if (this.keepAlive) {
      options.keepAlive = true;
      options.keepAliveInitialDelay = this.keepAliveMsecs;
    }
    const accept = firstCallOnly<SocketCallback>((error, socket) => {
      if (!error) adopt(this, socket!, name, options);
      callback(error ?? null, error ? undefined : socket);
    });
    const socket = this.createConnection(options, accept);
    if (socket) accept(null, socket);
  }

  removeSocket(socket: Wire, options: AgentOptions): void {
    const name = this.getName(options);
    remove(this.sockets, name, socket);
    if (!socket.writable) remove(this.freeSockets, name, socket);
    openForWaitingRequest(this, name, options);
  }

  keepSocketAlive(socket: Wire): boolean {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    const hint = (socket._httpMessage as ClientRequest | null)?.res?.headers['keep-alive'];
    const seconds = /^timeout=(\d+)/.exec(hint as string)?.[1];
    // The socket is given up a little before the server would close it.
    const serverTimeout = Number(seconds) * 1000 - this.agentKeepAliveTimeoutBuffer;
    if (serverTimeout > 0 && serverTimeout < timeout) timeout = serverTimeout;
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return !(serverTimeout <= 0);
  }

  reuseSocket(socket: Wire, request: ClientRequest): void {
    socket.removeListener('error', dropFreeSocket);
    request.reusedSocket = true;
    socket.ref?.();
  }

  destroy(): void {
    const sockets = [...Object.values(this.freeSockets), ...Object.values(this.sockets)].flat();
    for (const socket of sockets) socket!.destroy();
  }
}

export function firstCallOnly<Action extends Callback>(action: Action): Action {
  let called = false;
  return ((...args) => {
    if (called) return;
    called = true;
    action(...args);
  }) as Action;
}

function append<Item>(table: Table<Item>, name: string, item: Item): void {
  table[name] ??= [];
  table[name].push(item);
}

function remove<Item>(table: Table<Item>, name: string, item: Item): void {
  const items = table[name];
  const index = items?.indexOf(item) ?? -1;
  if (index < 0) return;
  items!.splice(index, 1);
  if (items!.length === 0) delete table[name];
}

/** The name that a certificate must have: that of the Host header, unless it is an address. */
function serverNameOf(request: ClientRequest, host: string | undefined): string {
  const header = request.getHeader('host') || undefined;
  if (header !== undefined && typeof header !== 'string') {
    throw invalidArgType('options.headers.host', 'string', header);
  }
  const [, bracketed, plain] = /^\[([^\]]*)\]|^([^:]*)/.exec(header ?? '')!;
  const name = header === undefined ? host : (bracketed ?? plain);
  return name === undefined || isIP(name) ? '' : name;
}

function connectionOptions(agent: Pool, request: ClientRequest, given: AgentOptions): AgentOptions {
  const options = Object.assign({}, given, agent.options);
  if (options.socketPath) options.path = options.socketPath;
  options.servername ??= serverNameOf(request, options.host);
  return options;
}

function takeFreeSocket(agent: Pool, name: string): Wire | undefined {
  const free = agent.freeSockets[name];
  if (free === undefined) return undefined;
  let socket: Wire | undefined;
  do socket = agent.scheduling === 'fifo' ? free.shift() : free.pop();
  while (socket?.destroyed);
  if (free.length === 0) delete agent.freeSockets[name];
  return socket;
}

function lend(agent: Pool, request: ClientRequest, socket: Wire): void {
  request.onSocket(socket);
  const { timeout } = request;
  if (timeout !== undefined && timeout !== (agent.options.timeout || 0))
    socket.setTimeout?.(timeout);
}

function adopt(agent: Pool, socket: Wire, name: string, options: AgentOptions): void {
  const leave = () => {
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  const listeners = Object.entries({
    free: () => agent.emit('free', socket, options),
    close: leave,
    timeout() {
      if (agent.freeSockets[name]?.includes(socket)) socket.destroy();
    },
    agentRemove() {
      for (const [event, listener] of listeners) socket.removeListener(event, listener);
      leave();
    },
  });
  for (const [event, listener] of listeners) socket.on(event, listener);
  if (agent.listenerCount('keylog') > 0) {
    socket.on('keylog', (line) => agent.emit('keylog', line, socket));
  }
  agent.totalSocketCount++;
  append(agent.sockets, name, socket);
}

/** A socket has left, so a request for its origin, or for one that has no socket, may open one. */
function openForWaitingRequest(agent: Pool, name: string, sameOrigin: AgentOptions): void {
  const queue = agent.requests[name]?.length
    ? name
    : Object.keys(agent.requests).find((other) => !agent.sockets[other]?.length);
  const request = agent.requests[queue!]?.[0];
  if (request === undefined || isFull(agent)) return;
  const { options = sameOrigin, context = getAsyncContext() } = waiting.get(request) ?? {};
  const outer = getAsyncContext();
  setAsyncContext(context);
  agent.createSocket(request, options, (error, socket) => {
    if (!error) return void socket!.emit('free');
    remove(agent.requests, queue!, request);
    request.onSocket(socket, error);
  });
  setAsyncContext(outer);
}

const isFull = (agent: Pool) => agent.totalSocketCount >= agent.maxTotalSockets;

function dropFreeSocket(this: Wire): void {
  this.destroy();
  this.emit('agentRemove');
}

function onFreeSocket(this: Pool, socket: Wire, options: AgentOptions): void {
  if (!socket.writable) return void socket.destroy();
  const name = this.getName(options);
  const next = this.requests[name]?.[0];
  if (next !== undefined) {
    remove(this.requests, name, next);
    lend(this, next, socket);
    return;
  }
  const freeCount = this.freeSockets[name]?.length ?? 0;
  const isKept =
    this.keepAlive &&
    socket._httpMessage?.shouldKeepAlive &&
    freeCount < this.maxFreeSockets &&
    freeCount + (this.sockets[name]?.length ?? 0) <= this.maxSockets &&
    this.totalSocketCount <= this.maxTotalSockets &&
    // An idle socket must not hold the last place from a request for another origin.
    !(isFull(this) && Object.keys(this.requests).length > 0) &&
    this.keepSocketAlive(socket);
  if (!isKept) return void socket.destroy();
  socket._httpMessage = null;
  remove(this.sockets, name, socket);
  socket.once('error', dropFreeSocket);
  append(this.freeSockets, name, socket);
}

function initialize(this: Pool, given?: AgentOptions): void {
  EventEmitter.call(this);
  const options: AgentOptions = Object.assign(Object.create(null), given);
  const { scheduling, maxTotalSockets = Number.POSITIVE_INFINITY } = options;
  const { agentKeepAliveTimeoutBuffer: buffer = -1, proxyEnv } = options;
  options.noDelay ??= true;
  // To a socket, the path of a request would name a Unix socket.
  options.path = null;
  this.options = options;
  this.defaultPort = options.defaultPort || 80;
  this.protocol = options.protocol || 'http:';
  this.requests = Object.create(null);
  this.sockets = Object.create(null);
  this.freeSockets = Object.create(null);
  this.keepAliveMsecs = options.keepAliveMsecs || 1000;
  this.keepAlive = options.keepAlive || false;
  this.maxSockets = options.maxSockets || Agent.defaultMaxSockets;
  this.maxFreeSockets = options.maxFreeSockets || 256;
  this.scheduling = scheduling || 'lifo';
  this.maxTotalSockets = maxTotalSockets;
  this.totalSocketCount = 0;
  this.agentKeepAliveTimeoutBuffer = Number.isFinite(buffer) && buffer >= 0 ? buffer : 1000;
  validateOneOf(this.scheduling, 'scheduling', ['fifo', 'lifo']);
  validateNumber(maxTotalSockets, 'maxTotalSockets', 1);
  if (proxyEnv) this[PROXY] = proxies().readProxyRules(proxyEnv, this.protocol);
  this.on('free', onFreeSocket);
}

export type Agent = Pool;
export const Agent = Object.assign(callable('Agent', Pool, initialize), {
  defaultMaxSockets: Number.POSITIVE_INFINITY,
});

export function globalAgentOptions(): AgentOptions {
  const proxyEnv = proxyEnvAtLaunch();
  return { keepAlive: true, scheduling: 'lifo', timeout: 5000, proxyEnv };
}

export const defaults = { agent: new Agent(globalAgentOptions()) };
