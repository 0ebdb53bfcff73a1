// `socket._handle`: the link between a `net.Socket` and its stream in C++. Packages reach for
// Node's names on it, so those that they use are kept.
import { getAsyncContext, setAsyncContext } from '../async-context.ts';
import { RawBuffer } from '../buffer/allocate.ts';
import '../buffer/buffer.ts';
import { Queue } from '../queue.ts';
import { errnoOf } from '../system-error.ts';
import type { Address } from './ip.ts';

export type SocketResource = Handle<'socket'>;
export type Data = string | Uint8Array;
/** Gets zero or a negative errno. */
export type Done = (status: number) => void;

const native = binding<{
  create(): SocketResource;
  adopt(fd: number): SocketResource | number;
  attach(socket: SocketResource, listener: Callback): void;
  connect(socket: SocketResource, peer: Address, local?: Address): number;
  setReading(socket: SocketResource, reading: boolean): void;
  write(socket: SocketResource, data: Data): number;
  writeMany(socket: SocketResource, data: Data[]): number;
  shutdown(socket: SocketResource): number;
  close(socket: SocketResource): void;
  resetOnClose(socket: SocketResource): number;
  setReferenced(socket: SocketResource, referenced: boolean): void;
  setOption(socket: SocketResource, option: number, value: number): number;
  address(socket: SocketResource, ofPeer: boolean): Address | number;
  bytesRead(socket: SocketResource): number;
  bytesWritten(socket: SocketResource): number;
  unwritten(socket: SocketResource): number;
  descriptor(socket: SocketResource): number;
}>('socket');

/** What an operation returns if it goes on in the background. Less is its outcome. */
export const QUEUED = 1;

// src/node/socket_resource.h has the same events, and src/io/stream.h the same options.
const [DATA, END, CONNECTED, , , CLOSED] = [0, 1, 2, 3, 4, 5];
const [NO_DELAY, KEEP_ALIVE, IDLE, INTERVAL, COUNT, RAW_MODE, SERVICE] = [0, 1, 2, 3, 4, 5, 6];

export const ON_DATA = Symbol('onData');
export const ON_END = Symbol('onEnd');

export interface HandleOwner {
  [ON_DATA](chunk: Uint8Array): void;
  /** Zero at the peer's end of data, or a negative errno. */
  [ON_END](status: number): void;
}

/** Up to this size, `memory` is one buffer that src/node/socket_resource.cpp uses for every read. */
const IN_HEAP = 64;
const smallReadsBySize: Uint8Array[] = new Array(IN_HEAP + 1);

function toChunk(memory: ArrayBuffer, size: number): Uint8Array {
  if (size > IN_HEAP) return new RawBuffer(memory);
  smallReadsBySize[size] ??= new Uint8Array(memory, 0, size);
  const chunk = new RawBuffer(size);
  chunk.set(smallReadsBySize[size]);
  return chunk;
}

export class StreamHandle {
  resource: SocketResource;
  owner: HandleOwner | undefined = undefined;
  reading = false;
  #referenced = true;
  #connected: Done | undefined;
  /** Writes and the shutdown, which end in the order in which they began. */
  #waiting: Queue<Done> | undefined;
  #closed: (() => void) | undefined;
  #closing = false;

  /** Without a resource, it has yet to connect. */
  constructor(resource = native.create()) {
    this.resource = resource;
    native.attach(resource, this.#hear.bind(this));
  }

  /** Takes over an open descriptor, or returns a negative errno. */
  static adopt(fd: number): StreamHandle | number {
    const resource = native.adopt(fd);
    return typeof resource === 'number' ? resource : new StreamHandle(resource);
  }

  #hear(event: number, value: number, memory: ArrayBuffer): void {
    if (event === DATA) this.owner?.[ON_DATA](toChunk(memory, value));
    else if (event === END) this.owner?.[ON_END](value);
    else if (event === CONNECTED) this.#connected?.(value);
    else if (event === CLOSED) this.#closed?.();
    else this.#waiting?.shift()?.(value);
  }

  /** Abandons an earlier attempt. If this returns an errno, `done` is never called. */
  connect(peer: Address, local: Address | undefined, done: Done): number {
    this.#connected = (status) => {
      this.#connected = undefined;
      done(status);
    };
    const status = native.connect(this.resource, peer, local);
    if (!this.#referenced) this.unref();
    if (this.reading) this.readStart();
    return status;
  }

  readStart(): number {
    this.reading = true;
    native.setReading(this.resource, true);
    return this.#closing ? errnoOf('ENOTCONN') : 0;
  }

  readStop(): number {
    this.reading = false;
    native.setReading(this.resource, false);
    return 0;
  }

  /** Strings go as UTF-8. After `QUEUED`, call `whenDone`. */
  write(data: Data): number {
    return native.write(this.resource, data);
  }

  writeMany(data: Data[]): number {
    return native.writeMany(this.resource, data);
  }

  shutdown(): number {
    return native.shutdown(this.resource);
  }

  /** Takes the outcome of the write or shutdown that has just been queued. */
  whenDone(done: Done): void {
    const context = getAsyncContext();
    this.#waiting ??= new Queue();
    this.#waiting.push((status) => {
      setAsyncContext(context);
      done(status);
    });
  }

  close(closed?: () => void): void {
    if (this.#closing) return;
    this.#closing = true;
    this.#closed = closed;
    native.close(this.resource);
  }

  resetOnClose(): number {
    return native.resetOnClose(this.resource);
  }

  ref(): void {
    this.#referenced = true;
    native.setReferenced(this.resource, true);
  }

  unref(): void {
    this.#referenced = false;
    native.setReferenced(this.resource, false);
  }

  hasRef(): boolean {
    return this.#referenced && !this.#closing;
  }

  setNoDelay(enable: boolean): number {
    return native.setOption(this.resource, NO_DELAY, Number(enable));
  }

  /** Times are in seconds. Without a `delay`, the system's own timing applies. */
  setKeepAlive(enable: boolean, delay: number, interval = 1, count = 10): number {
    const set = (option: number, value: number) => native.setOption(this.resource, option, value);
    const status = set(KEEP_ALIVE, Number(enable));
    if (status !== 0 || !enable || delay < 1) return status;
    return set(IDLE, delay) || set(INTERVAL, interval) || set(COUNT, count);
  }

  setTypeOfService(value: number): number {
    return native.setOption(this.resource, SERVICE, value);
  }

  setRawMode(raw: boolean): number {
    return native.setOption(this.resource, RAW_MODE, Number(raw));
  }

  localAddress(): Address | number {
    return native.address(this.resource, false);
  }

  peerAddress(): Address | number {
    return native.address(this.resource, true);
  }

  get bytesRead(): number {
    return native.bytesRead(this.resource);
  }

  get bytesWritten(): number {
    return native.bytesWritten(this.resource);
  }

  get writeQueueSize(): number {
    return native.unwritten(this.resource);
  }

  get fd(): number {
    return native.descriptor(this.resource);
  }
}
