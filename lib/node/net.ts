import { defineLazy } from '../internal/lazy.ts';
import { normalizeArgs } from '../internal/net/arguments.ts';
import type { ConnectOptions } from '../internal/net/dial.ts';
import {
  getDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamily,
  setDefaultAutoSelectFamilyAttemptTimeout,
} from '../internal/net/family-selection.ts';
import { isIP, isIPv4, isIPv6 } from '../internal/net/ip.ts';
import { Server, type ServerOptions } from '../internal/net/server.ts';
import { Socket, type SocketOptions } from '../internal/net/socket.ts';
import { unsupportedFunction } from '../internal/unsupported.ts';

function connect(...args: unknown[]): Socket {
  const normalized = normalizeArgs<ConnectOptions & SocketOptions>(args);
  const [options] = normalized;
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(normalized);
}

function createServer(options?: ServerOptions | Callback, listener?: Callback): Server {
  return new Server(options, listener);
}

const net = {
  _normalizeArgs: normalizeArgs,
  BoundSocket: unsupportedFunction('net.BoundSocket'),
  connect,
  createConnection: connect,
  createServer,
  isIP,
  isIPv4,
  isIPv6,
  Server,
  Socket,
  Stream: Socket,
  getDefaultAutoSelectFamily,
  setDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout,
};

defineLazy(net, {
  BlockList: () =>
    load<typeof import('../internal/net/block-list.ts')>('../internal/net/block-list.ts').BlockList,
  SocketAddress: () =>
    load<typeof import('../internal/net/socket-address.ts')>('../internal/net/socket-address.ts')
      .SocketAddress,
});

export default net;
