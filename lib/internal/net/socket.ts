// `net.Socket`: a duplex stream on a `StreamHandle`.
import { Buffer } from '../buffer/buffer.ts';
import { callable } from '../callable.ts';
import { codedError, invalidArgValue } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { Duplex } from '../streams/duplex.ts';
import type { DuplexOptions } from '../streams/types.ts';
import { errnoError, errnoOf } from '../system-error.ts';
import { validateFunction, validateInt32 } from '../validate.ts';
import { normalizeArgs } from './arguments.ts';
import type { BlockList } from './block-list.ts';
import { openSocketHandle } from './descriptor.ts';
import type { ConnectOptions } from './dial.ts';
import { type Data, ON_DATA, ON_END, QUEUED, type StreamHandle } from './handle.ts';
import { IdleTimer, toDuration } from './idle-timer.ts';
import { type AddressInfo, toAddressInfo } from './ip.ts';
import { BufferFiller, type OnRead } from './onread.ts';
import {
  retune,
  type Tuning,
  type TuningOptions,
  tuningFrom,
  UNTUNED,
  withKeepAlive,
  withTypeOfService,
} from './tuning.ts';

export interface SocketOptions extends DuplexOptions, TuningOptions {
  fd?: number;
  handle?: StreamHandle | null;
  /** With a handle: stay paused, or merely do not start reading. */
  pauseOnCreate?: boolean;
  manualStart?: boolean;
  onread?: OnRead;
  blockList?: BlockList;
}

type WriteDone = (error?: Error | null) => void;
type Entry = { chunk: Data; encoding: string };

/** What a socket keeps for itself. */
class SocketState {
  tuning: Tuning = UNTUNED;
  referenced = true;
  idleTimer: IdleTimer | undefined = undefined;
  filler: BufferFiller | undefined = undefined;
  blockList: BlockList | undefined = undefined;
  /** The write that waits for the connection. */
  earlyWrite: Data[] | undefined = undefined;
  /** The totals of a handle that has closed. */
  bytesRead = 0;
  bytesWritten = 0;
  resets = false;
  endedByPeer = false;
}

export const STATE = Symbol('socketState');

export const socketClosed = () => codedError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed');
export const invalidHandleType = () =>
  codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');

function toData(chunk: Data, encoding: string): Data {
  const isReady = typeof chunk !== 'string' || encoding === 'utf8' || encoding === 'utf-8';
  return isReady ? chunk : Buffer.from(chunk, encoding);
}

class SocketMembers extends Duplex {
  declare [STATE]: SocketState;
  declare connecting: boolean;
  declare timeout?: number;
  declare autoSelectFamilyAttemptedAddresses?: string[];
  declare server: unknown;
  /** The server that counts this connection. */
  declare _server: { _connectionClosed(): void } | null;
  declare _handle: StreamHandle | null;
  /** The socket that this one is layered on, whose timeout follows this one's activity. */
  declare _parent: Socket | null;
  /** The HTTP message that is being sent, which may hold some output back for a tick. */
  declare _httpMessage?: { _flush?(): void } | null;
  declare _host: string | null;
  declare _hadError: boolean;
  declare _sockname: AddressInfo | null;
  declare _peername: AddressInfo | null;

  connect(...args: unknown[]): this {
    const [options, callback] = normalizeArgs<ConnectOptions>(args);
    load<typeof import('./dial.ts')>('./dial.ts').dial(this, options, callback);
    return this;
  }

  // Reading

  [ON_DATA](chunk: Uint8Array): void {
    this._unrefTimer();
    if (this[STATE].filler !== undefined) fill(this, chunk);
    else if (!this.push(chunk)) this._handle?.readStop();
  }

  [ON_END](status: number): void {
    if (status < 0) {
      this.destroy(errnoError(status, 'read'));
    } else {
      this.push(null);
      this.read(0);
    }
  }

  override _read(): void {
    const handle = this._handle;
    if (!handle || handle.reading || this[STATE].filler?.paused) return;
    const status = handle.readStart();
    if (status < 0) this.destroy(errnoError(status, 'read'));
  }

  override pause(): this {
    const { filler } = this[STATE];
    if (filler) {
      filler.paused = true;
      this._handle?.readStop();
    }
    return super.pause();
  }

  override resume(): this {
    const { filler } = this[STATE];
    if (filler?.paused) {
      filler.paused = false;
      nextTick(fill, this);
    }
    return super.resume();
  }

  // Writing

  override _write(chunk: Data, encoding: string, done: WriteDone): void {
    const data = toData(chunk, encoding);
    if (this.connecting) writeOnceConnected(this, [data], done);
    else followWrite(this, this._handle?.write(data), done);
  }

  override _writev(entries: Entry[], done: WriteDone): void {
    const data = entries.map(({ chunk, encoding }) => toData(chunk, encoding));
    if (this.connecting) writeOnceConnected(this, data, done);
    else followWrite(this, this._handle?.writeMany(data), done);
  }

  override _final(done: WriteDone): void {
    if (this.connecting) this.once('connect', () => this._final(done));
    // A peer that has gone shows up as an error in reading, so a failure here is not reported.
    else if (this._handle?.shutdown() === QUEUED) this._handle.whenDone(() => done());
    else done();
  }

  // Ending

  override end(...args: unknown[]): this {
    this._httpMessage?._flush?.();
    return Reflect.apply(super.end, this, args);
  }

  destroySoon(): void {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  }

  resetAndDestroy(): this {
    if (!this._handle) return this.destroy(socketClosed());
    const address = this._handle.localAddress();
    if (typeof address !== 'number' && address[0] === 0) {
      throw invalidHandleType();
    }
    if (this.connecting) return this.once('connect', () => this.resetAndDestroy());
    this[STATE].resets = true;
    return this.destroy();
  }

  override _destroy(error: Error | null, done: WriteDone): void {
    const state = this[STATE];
    const handle = this._handle;
    this.connecting = false;
    for (let each: Socket | null = this; each; each = each._parent) each[STATE].idleTimer?.stop();
    if (handle) {
      state.bytesRead = handle.bytesRead;
      state.bytesWritten = handle.bytesWritten;
      if (state.resets) handle.resetOnClose();
      handle.close(() => this.emit('close', Boolean(error)));
      this._handle = this._sockname = null;
    }
    done(error);
    if (!handle) nextTick(() => this.emit('close'));
    this._server?._connectionClosed();
  }

  // Timeouts

  setTimeout(ms: number, callback?: Callback): this {
    if (this.destroyed) return this;
    this.timeout = ms;
    const duration = toDuration(ms, 'msecs');
    if (callback !== undefined) validateFunction(callback, 'callback');
    const state = this[STATE];
    state.idleTimer?.stop();
    if (duration === 0) {
      state.idleTimer = undefined;
      return callback ? this.removeListener('timeout', callback) : this;
    }
    const unwritten = () => this._handle?.writeQueueSize ?? 0;
    state.idleTimer = new IdleTimer(duration, unwritten, () => this._onTimeout());
    return callback ? this.once('timeout', callback) : this;
  }

  _onTimeout(): void {
    this.emit('timeout');
  }

  /** Notes activity, which starts the timeout again. */
  _unrefTimer(): void {
    this[STATE].idleTimer?.touch();
    this._parent?._unrefTimer();
  }

  // Options

  setNoDelay(enable: unknown = true): this {
    const { tuning } = this[STATE];
    return tuning.noDelay === Boolean(enable)
      ? this
      : tune(this, { ...tuning, noDelay: Boolean(enable) });
  }

  setKeepAlive(enable?: unknown, delay?: number, interval?: number, count?: number): this {
    const given = enable as Record<string, number> | null;
    if (typeof given === 'object' && given !== null && 'enable' in given) {
      return this.setKeepAlive(
        Boolean(given.enable),
        given.initialDelay,
        given.interval,
        given.count,
      );
    }
    return tune(this, withKeepAlive(this[STATE].tuning, enable, delay, interval, count));
  }

  setTypeOfService(value: number): this {
    return tune(this, withTypeOfService(this[STATE].tuning, value, 'tos'));
  }

  getTypeOfService(): number {
    return this[STATE].tuning.typeOfService;
  }

  ref(): this {
    this[STATE].referenced = true;
    this._handle?.ref();
    return this;
  }

  unref(): this {
    this[STATE].referenced = false;
    this._handle?.unref();
    return this;
  }

  // State

  address(): AddressInfo {
    if (this._sockname || !this._handle) return this._sockname ?? {};
    const found = toAddressInfo(this._handle.localAddress());
    if (found.port && !this.connecting) this._sockname = found;
    return found;
  }

  _getpeername(): AddressInfo {
    if (this._peername || !this._handle || this.connecting) return this._peername ?? {};
    const found = toAddressInfo(this._handle.peerAddress());
    if (found.port) this._peername = found;
    return found;
  }

  get localAddress(): string | undefined {
    return this.address().address;
  }

  get localPort(): number | undefined {
    return this.address().port;
  }

  get localFamily(): string | undefined {
    return this.address().family;
  }

  get remoteAddress(): string | undefined {
    return this._getpeername().address;
  }

  get remotePort(): number | undefined {
    return this._getpeername().port;
  }

  get remoteFamily(): string | undefined {
    return this._getpeername().family;
  }

  get _connecting(): boolean {
    return this.connecting;
  }

  get pending(): boolean {
    return !this._handle || this.connecting;
  }

  get readyState(): string {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }

  get bufferSize(): number | undefined {
    return this._handle ? this.writableLength : undefined;
  }

  get bytesRead(): number {
    return this._handle ? this._handle.bytesRead : this[STATE]?.bytesRead;
  }

  /** Counts all that `write` has accepted, whether it has left or not. */
  get bytesWritten(): number | undefined {
    const state = this[STATE];
    if (state === undefined) return undefined;
    let total = this._handle ? this._handle.bytesWritten : state.bytesWritten;
    for (const data of state.earlyWrite ?? []) total += Buffer.byteLength(data);
    for (const { chunk, encoding } of this.writableBuffer as Entry[]) {
      total += Buffer.byteLength(chunk, encoding);
    }
    return total;
  }
}

function tune<Tuned extends Socket>(socket: Tuned, tuning: Tuning): Tuned {
  if (socket._handle && !socket.connecting) retune(socket._handle, socket[STATE].tuning, tuning);
  socket[STATE].tuning = tuning;
  return socket;
}

function fill(socket: Socket, chunk?: Uint8Array): void {
  const filler = socket[STATE].filler!;
  if (!filler.deliver(socket, chunk)) socket.destroy(errnoError(errnoOf('ENOBUFS'), 'read'));
  else if (filler.paused) socket._handle?.readStop();
  else socket._read();
}

function writeOnceConnected(socket: Socket, data: Data[], done: WriteDone): void {
  const fail = () => {
    const message = 'Socket closed before the connection was established';
    socket.off('connect', proceed)[STATE].earlyWrite = undefined;
    done(codedError(Error, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION', message));
  };
  const proceed = () => {
    socket.off('close', fail)[STATE].earlyWrite = undefined;
    followWrite(socket, socket._handle?.writeMany(data), done);
  };
  socket.once('connect', proceed).once('close', fail)[STATE].earlyWrite = data;
}

/** `status` is what the handle made of a write, or undefined if there is no handle. */
function followWrite(socket: Socket, status: number | undefined, done: WriteDone): void {
  socket._unrefTimer();
  if (status === 0) done();
  else if (status === QUEUED) awaitWrite(socket, done);
  else done(status === undefined ? socketClosed() : errnoError(status, 'write'));
}

function awaitWrite(socket: Socket, done: WriteDone): void {
  socket[STATE].idleTimer?.touchAfterWrite();
  socket._handle!.whenDone((outcome) => {
    if (outcome < 0) return done(errnoError(outcome, 'write'));
    socket[STATE].idleTimer?.touchAfterWrite();
    done();
  });
}

/** Once the peer's end has ended this side too, a late write says why it cannot go. */
function writeAfterPeerEnd(this: Socket, ...args: unknown[]): boolean {
  if (!this.writableEnded || !this[STATE].endedByPeer) {
    return Reflect.apply(Object.getPrototypeOf(this).write, this, args);
  }
  const message = 'This socket has been ended by the other party';
  const error = Object.assign(new Error(message), { code: 'EPIPE' });
  const callback = args.slice(1).find((each) => typeof each === 'function');
  if (callback) nextTick(callback as Callback, error);
  this.destroy(error);
  return false;
}

function notePeerEnd(this: Socket): void {
  if (this.allowHalfOpen) return;
  this[STATE].endedByPeer = true;
  this.write = writeAfterPeerEnd;
}

/** Gives a new or closed socket its connection. */
export function useHandle(socket: Socket, handle: StreamHandle): void {
  socket._handle = handle;
  socket._sockname = socket._peername = null;
  handle.owner = socket;
  if (!socket[STATE].referenced) handle.unref();
}

const OBJECT_MODES = ['objectMode', 'readableObjectMode', 'writableObjectMode'] as const;

function initialize(this: Socket, given?: SocketOptions | number): void {
  const options: SocketOptions = typeof given === 'number' ? { fd: given } : (given ?? {});
  for (const key of OBJECT_MODES) {
    if (options[key]) throw invalidArgValue(`options.${key}`, options[key], 'is not supported');
  }
  const state = new SocketState();
  state.tuning = tuningFrom(options);
  if (options.blockList !== undefined) {
    const { validateBlockList } = load<typeof import('./block-list.ts')>('./block-list.ts');
    state.blockList = validateBlockList(options.blockList);
  }
  this.connecting = false;
  this._hadError = false;
  this._handle = this._parent = this._host = this._sockname = this._peername = null;
  this.server = this._server = null;
  this[STATE] = state;
  Duplex.call(this, {
    ...options,
    allowHalfOpen: Boolean(options.allowHalfOpen),
    // `close` waits for the handle, and says whether there was an error.
    emitClose: false,
    autoDestroy: true,
    decodeStrings: false,
  });
  this.on('end', notePeerEnd);
  state.filler = BufferFiller.from(options.onread);

  let { handle } = options;
  if (!handle && options.fd !== undefined) {
    validateInt32(options.fd, 'fd', 0);
    handle = openSocketHandle(options.fd);
  }
  if (!handle) return;
  useHandle(this, handle);
  retune(handle, UNTUNED, state.tuning);
  if (options.readable === false) return;
  if (options.pauseOnCreate) this.readableFlowing = false;
  else if (!options.manualStart) this.read(0);
}

export type Socket = SocketMembers;
export const Socket = callable('Socket', SocketMembers, initialize);
