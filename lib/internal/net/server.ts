// `net.Server`.

import { callable } from '../callable.ts';
import { channel } from '../diagnostics/channel.ts';
import { codedError } from '../errors.ts';
import { captureRejectionSymbol, EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { getDefaultHighWaterMark } from '../streams/state.ts';
import { errnoError } from '../system-error.ts';
import { validateNumber } from '../validate.ts';
import { serverArguments } from './arguments.ts';
import type { BlockList } from './block-list.ts';
import type { StreamHandle } from './handle.ts';
import { type AddressInfo, toAddressInfo } from './ip.ts';
import { listen } from './listen.ts';
import type { ListenerHandle } from './listener.ts';
import { Socket } from './socket.ts';
import { type TuningOptions, tuningFrom } from './tuning.ts';

export interface ServerOptions extends TuningOptions {
  allowHalfOpen?: boolean;
  pauseOnConnect?: boolean;
  highWaterMark?: number;
  blockList?: BlockList;
}

/** A child process that holds connections which this server accepted. */
export interface Borrower {
  countConnections(callback: (error: Error | null, count?: number) => void): void;
  /** Calls back once the child has none left. */
  whenDrained(callback: () => void): void;
}

const serverSockets = channel('net.server.socket');

class ServerMembers extends EventEmitter {
  declare allowHalfOpen: boolean;
  declare pauseOnConnect: boolean;
  declare noDelay: boolean;
  declare keepAlive: boolean;
  /** In seconds. */
  declare keepAliveInitialDelay: number;
  declare highWaterMark: number;
  declare blockList?: BlockList;
  declare maxConnections?: number;
  declare _handle: ListenerHandle | null;
  declare _connections: number;
  declare _connectionKey?: string;
  declare _pipeName?: string;
  declare _unref: boolean;
  /** Changes with each `listen` and `close`, so that a look-up can tell that it came too late. */
  declare _listeningId: number;
  declare _workers: Borrower[];

  listen(...args: unknown[]): this {
    listen(this, args, (status, connection) => accept(this, status, connection));
    return this;
  }

  get listening(): boolean {
    return Boolean(this._handle);
  }

  address(): AddressInfo | string | null {
    const found = this._handle?.address();
    if (Array.isArray(found) && found[0] !== 0) return toAddressInfo(found);
    return this._pipeName ?? null;
  }

  getConnections(callback: (error: Error | null, count?: number) => void): this {
    const borrowers = [...this._workers];
    const addNext = (error: Error | null, total: number): void => {
      const borrower = borrowers.pop();
      if (error) nextTick(callback, error);
      else if (borrower)
        borrower.countConnections((failure, count = 0) => addNext(failure, total + count));
      else nextTick(callback, null, total);
    };
    addNext(null, this._connections);
    return this;
  }

  close(callback?: Callback): this {
    this._listeningId++;
    if (typeof callback === 'function') {
      const refuse = () =>
        callback(codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.'));
      this.once('close', this._handle ? callback : refuse);
    }
    this._handle?.close();
    this._handle = null;
    for (const borrower of [...this._workers]) {
      this._connections++;
      borrower.whenDrained(() => this._connectionClosed());
    }
    this._emitCloseIfDrained();
    return this;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!this._handle) return;
    await new Promise<void>((resolve, reject) => {
      this.close((error) => (error ? reject(error) : resolve()));
    });
  }

  _connectionClosed(): void {
    this._connections--;
    this._emitCloseIfDrained();
  }

  _emitCloseIfDrained(): void {
    if (!this._handle && this._connections === 0) nextTick(() => this.emit('close'));
  }

  override [captureRejectionSymbol](error: unknown, event: string | symbol, socket: unknown): void {
    if (event === 'connection') (socket as Socket).destroy(error as Error);
    else this.emit('error', error);
  }

  ref(): this {
    this._unref = false;
    this._handle?.ref();
    return this;
  }

  unref(): this {
    this._unref = true;
    this._handle?.unref();
    return this;
  }
}

function describeDropped(handle: StreamHandle): object | undefined {
  const local = toAddressInfo(handle.localAddress());
  const remote = toAddressInfo(handle.peerAddress());
  if (local.address === undefined) return undefined;
  return {
    __proto__: null,
    localAddress: local.address,
    localPort: local.port,
    localFamily: local.family,
    remoteAddress: remote.address,
    remotePort: remote.port,
    remoteFamily: remote.family,
  };
}

function isBlocked(blockList: BlockList, handle: StreamHandle): boolean {
  const peer = handle.peerAddress();
  // A peer that has reset the connection has no address to check, but its data can still be read.
  if (typeof peer === 'number') return true;
  return peer[0] !== 0 && blockList.check(peer[1], `ipv${peer[0]}`);
}

function accept(server: Server, status: number, handle?: StreamHandle): void {
  if (!handle) {
    server.emit('error', errnoError(status, 'accept'));
  } else if (server.maxConnections != null && server._connections >= server.maxConnections) {
    const dropped = describeDropped(handle);
    handle.close();
    server.emit('drop', dropped);
  } else if (server.blockList && isBlocked(server.blockList, handle)) {
    handle.close();
  } else {
    const socket = new Socket({
      handle,
      allowHalfOpen: server.allowHalfOpen,
      pauseOnCreate: server.pauseOnConnect,
      highWaterMark: server.highWaterMark,
      noDelay: server.noDelay,
      keepAlive: server.keepAlive,
      keepAliveInitialDelay: server.keepAlive ? server.keepAliveInitialDelay * 1000 : undefined,
    });
    server._connections++;
    socket.server = socket._server = server;
    server.emit('connection', socket);
    if (serverSockets.hasSubscribers) serverSockets.publish({ socket });
  }
}

function initialize(
  this: Server,
  first?: ServerOptions | Callback | null,
  second?: Callback,
): void {
  EventEmitter.call(this);
  const [options, listener] = serverArguments(first, second);
  const { noDelay, keepAlive, delay } = tuningFrom(options);
  const { highWaterMark = -1 } = options;
  validateNumber(highWaterMark, 'options.highWaterMark');
  this._connections = 0;
  this._handle = null;
  this._workers = [];
  this._unref = false;
  this._listeningId = 1;
  this.allowHalfOpen = options.allowHalfOpen || false;
  this.pauseOnConnect = Boolean(options.pauseOnConnect);
  this.noDelay = noDelay;
  this.keepAlive = keepAlive;
  this.keepAliveInitialDelay = delay;
  this.highWaterMark = highWaterMark < 0 ? getDefaultHighWaterMark(false) : highWaterMark;
  if (options.blockList) {
    const { validateBlockList } = load<typeof import('./block-list.ts')>('./block-list.ts');
    this.blockList = validateBlockList(options.blockList);
  }
  if (typeof listener === 'function') this.on('connection', listener);
}

export type Server = ServerMembers;
export const Server = callable('Server', ServerMembers, initialize);
