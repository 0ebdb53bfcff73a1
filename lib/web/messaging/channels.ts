// `MessageChannel`. An open port does not keep a page open.
// https://html.spec.whatwg.org/multipage/web-messaging.html#channel-messaging
import { cloning, defineHostKind, type PortHandle } from '../../internal/clone/kinds.ts';
import { toTransferList } from '../../internal/clone/structured-clone.ts';
import { createChannel, Endpoint } from '../../internal/threads/endpoint.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { PERMIT, requireArguments, requirePermit } from '../checks.ts';
import { defineHandlers, EventTarget } from '../dom/events.ts';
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

const { start } = MessagePort.prototype;
defineHandlers(MessagePort.prototype, ['message'], (port) => start.call(port));
defineHandlers(MessagePort.prototype, ['messageerror']);
for (const Class of [MessagePort, MessageChannel]) defineInterface(Class);
