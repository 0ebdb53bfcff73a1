// `server.listen`, in each of its forms.
import dns from '../../node/dns.ts';
import { channel } from '../diagnostics/channel.ts';
import type { LookupAddress } from '../dns/lookup.ts';
import { codedError, invalidArgValue } from '../errors.ts';
import { onAbort } from '../events/listeners.ts';
import { nextTick } from '../loop/ticks.ts';
import { errnoError, errnoName, systemErrorMap } from '../system-error.ts';
import { type Signal, validateAbortSignal } from '../validate.ts';
import { isPath, normalizeArgs } from './arguments.ts';
import { type Address, toPort } from './ip.ts';
import { DEFAULT_BACKLOG, ListenerHandle, type ListenFlags } from './listener.ts';
import type { Server } from './server.ts';

interface ListenOptions extends ListenFlags {
  port?: unknown;
  host?: string;
  path?: unknown;
  fd?: unknown;
  backlog?: number;
  signal?: Signal;
  handle?: ListenOptions;
  _handle?: ListenOptions;
}

const LINK_LOCAL = /^fe[89ab].:/i;
const [started, succeeded, failed] = ['asyncStart', 'asyncEnd', 'error'].map((event) =>
  channel(`tracing:net.server.listen:${event}`),
);

function listenError(errno: number, [family, address, port]: Address): Error {
  const place = port > 0 ? `${address}:${port}` : address;
  const error = errnoError(errno, 'listen', '', {
    address,
    ...((port > 0 || !family) && { port: port || -1 }),
  });
  error.message += `: ${systemErrorMap().get(errno)?.[1]}${place && ` ${place}`}`;
  return error;
}

class Listening {
  #server: Server;
  #options: ListenOptions;
  #backlog: number;
  #onConnection: ListenerHandle['onconnection'];

  constructor(
    server: Server,
    options: ListenOptions,
    backlog: number,
    onConnection: ListenerHandle['onconnection'],
  ) {
    this.#server = server;
    this.#options = options;
    this.#backlog = backlog;
    this.#onConnection = onConnection;
  }

  onDescriptor(fd: number): void {
    this.finish(ListenerHandle.adopt(fd, this.#backlog), [0, '', 0]);
  }

  onPath(path: string): void {
    const { readableAll, writableAll } = this.#options;
    if (path.startsWith('\0') && (readableAll || writableAll)) {
      const reason =
        'can not set readableAll or writableAll to true when path is abstract unix socket';
      throw invalidArgValue('options', this.#options, reason);
    }
    this.#server._pipeName = path;
    this.#at([0, path, 0]);
  }

  onPort(port: number): void {
    const everywhere: Address = [6, '::', port];
    const handle = this.#open(everywhere);
    // An address that is taken or forbidden would be so for IPv4 too.
    const lacksIPv6 = typeof handle === 'number' && !/EADDRINUSE|EACCES/.test(errnoName(handle));
    if (lacksIPv6) this.#at([4, '0.0.0.0', port]);
    else this.finish(handle, everywhere);
  }

  onHost(host: string, port: number): void {
    const server = this.#server;
    const id = server._listeningId;
    dns.lookup(host, { all: true }, (error: Error | null, found: LookupAddress[]) => {
      if (id !== server._listeningId) return;
      if (error) return void server.emit('error', error);
      // A link-local address cannot be bound without its interface.
      const { family, address } = found.find((each) => !LINK_LOCAL.test(each.address)) ?? found[0];
      this.#at([family, address, port]);
    });
  }

  #open(address: Address): ListenerHandle | number {
    return ListenerHandle.listen(address, this.#backlog, this.#options);
  }

  #at(address: Address): void {
    this.finish(this.#open(address), address);
  }

  finish(handle: ListenerHandle | number, address: Address): void {
    const server = this.#server;
    if (typeof handle === 'number') {
      const error = listenError(handle, address);
      if (failed.hasSubscribers) failed.publish({ server, error });
      nextTick(() => server.emit('error', error));
      return;
    }
    server._handle = handle;
    server._connectionKey = address.join(':');
    handle.onconnection = this.#onConnection;
    if (server._unref) handle.unref();
    if (succeeded.hasSubscribers) succeeded.publish({ server });
    nextTick(() => server._handle === handle && server.emit('listening'));
  }
}

function closeOnAbort(server: Server, signal: Signal | undefined): void {
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) nextTick(() => server.close());
  else if (signal)
    server.once(
      'close',
      onAbort(signal, () => server.close()),
    );
}

export function listen(
  server: Server,
  args: unknown[],
  onConnection: ListenerHandle['onconnection'],
): void {
  const [given, callback] = normalizeArgs<ListenOptions>(args);
  if (server._handle) {
    const message = 'Listen method has been called more than once without closing.';
    throw codedError(Error, 'ERR_SERVER_ALREADY_LISTEN', message);
  }
  if (started.hasSubscribers) started.publish({ server, options: given });
  if (callback) server.once('listening', callback);
  const options = given._handle ?? given.handle ?? given;
  const backlog = [options.backlog, args[1], args[2]].map(toBacklog).find(Boolean);
  const listening = new Listening(server, options, backlog ?? DEFAULT_BACKLOG, onConnection);
  server._listeningId++;
  closeOnAbort(server, options.signal);

  const { fd, host, path } = options;
  const wantsAnyPort =
    args.length === 0 ||
    typeof args[0] === 'function' ||
    ('port' in options && options.port == null);
  const port = wantsAnyPort ? 0 : options.port;
  if (options instanceof ListenerHandle) {
    listening.finish(options, [0, '', 0]);
  } else if (typeof fd === 'number' && fd >= 0) {
    listening.onDescriptor(Math.min(fd, 2 ** 31 - 1));
  } else if (typeof port === 'number' || typeof port === 'string') {
    const number = toPort(port, 'options.port');
    if (host) listening.onHost(host, number);
    else listening.onPort(number);
  } else if (path && isPath(path)) {
    listening.onPath(path);
  } else {
    const namesPlace = 'port' in options || 'path' in options;
    const reason = namesPlace ? 'is invalid' : 'must have the property "port" or "path"';
    throw invalidArgValue('options', options, reason);
  }
}

function toBacklog(value: unknown): number {
  const number = typeof value === 'number' || typeof value === 'string' ? Number(value) : 0;
  return number >= 1 ? Math.min(number, 2 ** 31 - 1) | 0 : 0;
}
