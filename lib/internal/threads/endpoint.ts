// One end of a message channel, for any host. A host's `MessagePort` gives it its events.
import { readBrief, sheet, writeBrief } from '../clone/brief.ts';
import type { PortHandle } from '../clone/kinds.ts';
import { packParcel, Unpacking } from '../clone/parcels.ts';

const native = binding<{
  pair(): [PortHandle, PortHandle];
  join(name: string): PortHandle;
  open(port: PortHandle, sheet: ArrayBuffer, listener: (closed?: true) => void): void;
  send(port: PortHandle, form: number): void;
  take(port: PortHandle, asStep: boolean): number;
  setStarted(port: PortHandle, started: boolean): void;
  setReferenced(port: PortHandle, referenced: boolean): void;
  hasRef(port: PortHandle): boolean;
  sendsTo(port: PortHandle, other: PortHandle): boolean;
  close(port: PortHandle): void;
}>('messages');
const { send, take } = native;

// A message's form is its length if it is brief. src/engine/message_port.cpp has the same list.
const PARCEL = 0;
const NONE = -1;

const NOTHING_TRANSFERRED: readonly object[] = Object.freeze([]);

/** Two ends that are joined. Each is for an `Endpoint`, a transfer or a new thread. */
export const createChannel = native.pair;
/** An end whose messages go to all the others of this name, on every thread. */
export const joinBroadcast = native.join;

/** Each call is a step of the loop. */
export interface EndpointListener {
  /** `transferred` lists the host objects that came with the message. */
  message(data: unknown, transferred: readonly object[]): void;
  /** A message could not be read. */
  error?(error: unknown): void;
  /** Either end was closed, or this one was transferred. */
  close?(): void;
  /** Reads the messages that are not brief, if `new Unpacking()` will not do. */
  unpacking?(): Unpacking;
}

/** It starts out holding back its messages, and not holding the loop. It lives until it closes. */
export class Endpoint {
  readonly handle: PortHandle;
  /** False from the call of `close` or `release`. */
  isOpen = true;
  #listener: EndpointListener;

  constructor(handle: PortHandle, listener: EndpointListener) {
    this.handle = handle;
    this.#listener = listener;
    native.open(handle, sheet, (closed) => {
      if (closed) {
        this.isOpen = false;
        listener.close?.();
        return;
      }
      const form = take(handle, true);
      if (form > 0) listener.message(readBrief(), NOTHING_TRANSFERRED);
      else if (form === PARCEL) this.#deliverParcel();
    });
  }

  #deliverParcel(): void {
    const unpacking = this.#listener.unpacking?.() ?? new Unpacking();
    let data: unknown;
    try {
      data = unpacking.unpack();
    } catch (error) {
      this.#listener.error?.(error);
      return;
    }
    this.#listener.message(data, unpacking.transferred);
  }

  /** Throws what cloning throws, even when the message has nowhere to go. */
  post(value: unknown, transfer?: readonly unknown[]): void {
    const length = transfer === undefined || transfer.length === 0 ? writeBrief(value) : PARCEL;
    if (length <= 0) packParcel(value, transfer);
    send(this.handle, length > 0 ? length : PARCEL);
  }

  /** Takes the oldest message at once, whether or not delivery has started. */
  take(): { message: unknown } | undefined {
    const form = take(this.handle, false);
    if (form === NONE) return undefined;
    return { message: form === PARCEL ? new Unpacking().unpack() : readBrief() };
  }

  setStarted(started: boolean): void {
    native.setStarted(this.handle, started);
  }

  setReferenced(referenced: boolean): void {
    native.setReferenced(this.handle, referenced);
  }

  hasRef(): boolean {
    return native.hasRef(this.handle);
  }

  sendsTo(other: Endpoint): boolean {
    return native.sendsTo(this.handle, other.handle);
  }

  close(): void {
    this.isOpen = false;
    native.close(this.handle);
  }

  /** For a `HostKind`'s `pack`: adds this end to a transfer, and returns its index there. */
  release(ports: PortHandle[]): number {
    this.isOpen = false;
    return ports.push(this.handle) - 1;
  }
}
