// What HTTP asks of the stream beneath it, which may be any Duplex, and the short cuts that a
// native socket allows.

import type { Buffer } from '../buffer/buffer.ts';
import { EventEmitter } from '../events/emitter.ts';
import type { SocketResource, StreamHandle } from '../net/handle.ts';
import { Socket } from '../net/socket.ts';
import type { OutgoingMessage } from './outgoing.ts';
import type { MessageReader } from './reader.ts';

export interface Wire extends EventEmitter {
  readonly destroyed: boolean;
  readonly readable: boolean;
  readonly writable: boolean;
  readonly errored: Error | null;
  readonly writableCorked: number;
  readonly writableLength: number;
  readonly writableHighWaterMark: number;
  readonly readableHighWaterMark: number;
  readonly writableNeedDrain: boolean;
  readableFlowing: boolean | null;
  write(data: string | Uint8Array, encoding?: string | null, callback?: Callback | null): boolean;
  end(callback?: Callback): unknown;
  destroy(error?: unknown): unknown;
  cork(): void;
  uncork(): void;
  pause(): unknown;
  resume(): unknown;
  read(): Buffer | null;
  unshift(bytes: Uint8Array): void;
  setEncoding(encoding: string): unknown;

  // Those of a socket.
  connecting?: boolean;
  timeout?: number;
  server?: unknown;
  setTimeout?(milliseconds: number, callback?: Callback): unknown;
  setNoDelay?(enable?: boolean): unknown;
  setKeepAlive?(enable?: boolean, delay?: number): unknown;
  destroySoon?(): void;
  ref?(): unknown;
  unref?(): unknown;
  _unrefTimer?(): void;
  _handle?: StreamHandle | null;

  // Packages read these two.
  parser?: MessageReader | null;
  _httpMessage?: OutgoingMessage | null;
  _hadError?: boolean;
}

const ownEmit = EventEmitter.prototype.emit;
/** Tracing tools replace `emit`, and must hear even the events that have no listener. */
export const isWiretapped = (message: EventEmitter) => message.emit !== ownEmit;

const ownWrite: unknown = Socket.prototype.write;

/** The native socket, if a write that goes straight there can neither overtake nor be missed. */
export function idleNativeSocket(wire: Wire): SocketResource | undefined {
  const isIdle =
    wire.write === ownWrite &&
    wire.writableLength === 0 &&
    wire.writableCorked === 0 &&
    wire.writable &&
    !wire.connecting;
  return isIdle ? wire._handle?.resource : undefined;
}

export function closeWhenFlushed(wire: Wire): void {
  if (wire.destroySoon) wire.destroySoon();
  else wire.end();
}
