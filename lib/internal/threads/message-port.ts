// Node's `MessagePort` and `MessageChannel`.
import { nameNextCallback, naming } from '../async-hooks/naming.ts';
import { cloning, type HostKind, type PortHandle } from '../clone/kinds.ts';
import { toTransferList } from '../clone/structured-clone.ts';
import { codedError, invalidThis } from '../errors.ts';
import {
  CustomEvent,
  createEvent,
  defineEventHandler,
  Event,
  listenersChanged,
  targets,
} from '../events/event-target.ts';
import { NodeEventTarget } from '../events/node-event-target.ts';
import { inspectCustom } from '../inspect.ts';
import { emitWarning } from '../process/warnings.ts';
import { createChannel, Endpoint } from './endpoint.ts';

const messageEvents = () => load<typeof import('./message-event.ts')>('./message-event.ts');

let endpointOfPort: (value: object) => Endpoint | undefined;

class Port extends NodeEventTarget {
  #endpoint: Endpoint | undefined;
  #closed = false;
  #heard = false;
  /** What came with the message that is being dispatched. */
  #transferred: readonly object[] | undefined;
  declare onmessage: Callback | null;

  static {
    endpointOfPort = (value) => (#endpoint in value ? value.#endpoint : undefined);
  }

  constructor(handle: PortHandle) {
    super();
    nameNextCallback('MESSAGEPORT', this);
    this.#endpoint = new Endpoint(handle, {
      message: (data, transferred) => {
        this.#transferred = transferred;
        targets.emit(this, 'message', data);
        this.#transferred = undefined;
      },
      error: (error) => targets.emit(this, 'messageerror', error),
      close: () => {
        this.#closed = true;
        if (targets.count(this, 'close') > 0) this.dispatchEvent(new Event('close'));
        naming.finished(this);
      },
    });
  }

  postMessage(value: unknown, transferList: unknown = undefined): void {
    const endpoint = checked(this);
    if (transferList === undefined && arguments.length > 0) endpoint.post(value);
    else if (arguments.length > 0) postWithTransfer(endpoint, value, toTransferList(transferList));
    else throw codedError(TypeError, 'ERR_MISSING_ARGS', 'Not enough arguments to postMessage');
  }

  start(): void {
    checked(this).setStarted(true);
  }

  close(onClose: unknown = undefined): void {
    checked(this).close();
    if (typeof onClose === 'function') this.once('close', onClose as Callback);
  }

  ref(): void {
    checked(this).setReferenced(true);
  }

  unref(): void {
    checked(this).setReferenced(false);
  }

  hasRef(): boolean {
    return this.#endpoint?.hasRef() ?? false;
  }

  override [listenersChanged](type: string, count: number): void {
    const heard = count > 0;
    if (type !== 'message' || heard === this.#heard) return;
    this.#heard = heard;
    this.#endpoint?.setReferenced(heard);
    this.#endpoint?.setStarted(heard);
  }

  override [createEvent](value: unknown, type: string): Event {
    if (type !== 'message' && type !== 'messageerror') {
      return new CustomEvent(type, { detail: value });
    }
    const ports = this.#transferred?.filter(isMessagePort) ?? [];
    return messageEvents().createMessageEvent(type, value, ports);
  }

  [inspectCustom](): object {
    if (!(#closed in this)) return this;
    const state = this.#closed ? { active: false } : { active: true, refed: this.hasRef() };
    return Object.assign(Object.create(Port.prototype), state, this);
  }
}

export type MessagePort = Port;

/** The ports that were moved to other contexts, which are not of this class. */
export const contextPorts = new WeakMap<object, Endpoint>();

export function endpointOf(value: unknown): Endpoint | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  return endpointOfPort(value) ?? contextPorts.get(value);
}

export const isMessagePort = (value: unknown): value is Port => endpointOf(value) !== undefined;
export const createPort = (handle: PortHandle): Port => new Port(handle);

export const portKind: HostKind<object, number> = {
  is: isMessagePort,
  transferred: true,
  objection: (port) =>
    endpointOf(port)!.isOpen ? undefined : 'MessagePort in transfer list is already detached',
  pack: (port, handles) => endpointOf(port)!.release(handles),
  unpack: (index, handles) => createPort(handles[index]),
};

function checked(port: unknown): Endpoint {
  const endpoint = endpointOf(port);
  if (endpoint === undefined) throw invalidThis('MessagePort');
  return endpoint;
}

export function postWithTransfer(from: Endpoint, value: unknown, transfer: unknown[] = []): void {
  const listed = transfer.map(endpointOf);
  if (listed.includes(from)) throw cloning.error('Transfer list contains source port');
  if (listed.some((each) => each?.isOpen && from.isOpen && from.sendsTo(each))) {
    // Nobody could ever read the message, which would wait inside the port that it holds.
    from.close();
    emitWarning('The target port was posted to itself, and the communication channel was lost');
  }
  from.post(value, transfer);
}

// These two are functions, since a class could not refuse a call with Node's codes.
export function MessagePort(): never {
  throw codedError(TypeError, 'ERR_CONSTRUCT_CALL_INVALID', 'Illegal constructor');
}
MessagePort.prototype = Object.defineProperty(Port.prototype, 'constructor', {
  value: Object.setPrototypeOf(MessagePort, NodeEventTarget),
});
defineEventHandler(Port.prototype, 'message');
defineEventHandler(Port.prototype, 'messageerror');

export function MessageChannel(this: { port1: Port; port2: Port }): void {
  if (new.target === undefined) {
    const message = "Class constructor MessageChannel cannot be invoked without 'new'";
    throw codedError(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', message);
  }
  [this.port1, this.port2] = createChannel().map(createPort);
}
