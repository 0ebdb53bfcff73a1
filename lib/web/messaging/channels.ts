// `MessageChannel` and `BroadcastChannel`. Neither keeps a page open.
// https://html.spec.whatwg.org/multipage/web-messaging.html#channel-messaging
import { cloning, defineHostKind, type PortHandle } from '../../internal/clone/kinds.ts';
import { toTransferList } from '../../internal/clone/structured-clone.ts';
import { DOMException } from '../../internal/dom-exception.ts';
import { createChannel, Endpoint, joinBroadcast } from '../../internal/threads/endpoint.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { PERMIT, requireArguments, requirePermit } from '../checks.ts';
import { defineHandlers, EventTarget } from '../dom/events.ts';
import { ORIGIN } from '../net/origin.ts';
import { deliver, deliverError, ports } from './delivery.ts';

export class MessagePort extends EventTarget {
  #endpoint: Endpoint;

  static {
    defineHostKind<MessagePort, number>('web MessagePort', {
      is: (object) => #endpoint in object,
      transferred: true,
      objection: (port) => (port.#endpoint.isOpen ? undefined : 'The port is already closed.'),
      pack: (port, handles) => port.#endpoint.release(handles),
      unpack: (index, handles) => new MessagePort(PERMIT, handles[index]),
    });
  }

  constructor(permit?: unknown, handle?: PortHandle) {
    requirePermit(permit);
    super();
    ports.add(this);
    this.#endpoint = new Endpoint(handle!, {
      message: (data, transferred) => deliver(this, data, transferred),
      error: () => deliverError(this),
    });
  }

  postMessage(message: unknown, options: unknown = undefined): void {
    requireArguments(arguments.length, 1, 'postMessage');
    const transfer = toTransferList(options);
    if (transfer?.includes(this)) throw cloning.error('A port cannot transfer itself.');
    this.#endpoint.post(message, transfer);
  }

  start(): void {
    this.#endpoint.setStarted(true);
  }

  close(): void {
    this.#endpoint.close();
  }
}

export class MessageChannel {
  #ports = createChannel().map((handle) => new MessagePort(PERMIT, handle));

  get port1(): MessagePort {
    return this.#ports[0];
  }

  get port2(): MessagePort {
    return this.#ports[1];
  }
}

export class BroadcastChannel extends EventTarget {
  #name: string;
  #endpoint: Endpoint;

  constructor(name: unknown) {
    requireArguments(arguments.length, 1, 'BroadcastChannel');
    super();
    this.#name = `${name}`;
    // The origin keeps these apart from a Node thread's channels in the same process.
    this.#endpoint = new Endpoint(joinBroadcast(`${ORIGIN} ${this.#name}`), {
      message: (data) => deliver(this, data, [], { origin: ORIGIN }),
      error: () => deliverError(this),
    });
    this.#endpoint.setStarted(true);
  }

  get name(): string {
    return this.#name;
  }

  postMessage(message: unknown): void {
    requireArguments(arguments.length, 1, 'postMessage');
    if (!this.#endpoint.isOpen)
      throw new DOMException('The channel is closed.', 'InvalidStateError');
    this.#endpoint.post(message);
  }

  close(): void {
    this.#endpoint.close();
  }
}

const { start } = MessagePort.prototype;
defineHandlers(MessagePort.prototype, ['message'], (port) => start.call(port));
defineHandlers(MessagePort.prototype, ['messageerror']);
defineHandlers(BroadcastChannel.prototype, ['message', 'messageerror']);
for (const Class of [MessagePort, MessageChannel, BroadcastChannel]) defineInterface(Class);
