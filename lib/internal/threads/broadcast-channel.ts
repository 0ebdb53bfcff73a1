// Node's `BroadcastChannel`.
import { nameNextCallback, naming } from '../async-hooks/naming.ts';
import { DOMException } from '../dom-exception.ts';
import { invalidThis, missingArgs } from '../errors.ts';
import { defineEventHandler, EventTarget } from '../events/event-target.ts';
import { inspect, inspectCustom } from '../inspect.ts';
import { defineInterface } from '../web-interface.ts';
import { Endpoint, joinBroadcast } from './endpoint.ts';
import { createMessageEvent } from './message-event.ts';

let endpointOfChannel: (value: object) => Endpoint | undefined;

export function broadcastEndpointOf(value: unknown): Endpoint | undefined {
  return typeof value === 'object' && value !== null ? endpointOfChannel(value) : undefined;
}

function checked(channel: unknown): Endpoint {
  const endpoint = broadcastEndpointOf(channel);
  if (endpoint === undefined) throw invalidThis('BroadcastChannel');
  return endpoint;
}

export class BroadcastChannel extends EventTarget {
  #name: string;
  #endpoint: Endpoint;

  static {
    endpointOfChannel = (value) => (#endpoint in value ? value.#endpoint : undefined);
  }

  constructor(name: unknown) {
    if (arguments.length === 0) throw missingArgs('name');
    super();
    this.#name = `${name}`;
    const dispatch = (type: string, data: unknown) => {
      if (this.#endpoint.isOpen) this.dispatchEvent(createMessageEvent(type, data, []));
    };
    nameNextCallback('MESSAGEPORT', this);
    this.#endpoint = new Endpoint(joinBroadcast(this.#name), {
      message: (data) => dispatch('message', data),
      error: (error) => dispatch('messageerror', error),
      close: () => naming.finished(this),
    });
    this.#endpoint.setReferenced(true);
    this.#endpoint.setStarted(true);
  }

  get name(): string {
    checked(this);
    return this.#name;
  }

  postMessage(message: unknown): void {
    const endpoint = checked(this);
    if (arguments.length === 0) throw missingArgs('message');
    if (!endpoint.isOpen)
      throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    endpoint.post(message);
  }

  close(): void {
    checked(this).close();
  }

  ref(): this {
    checked(this).setReferenced(true);
    return this;
  }

  unref(): this {
    checked(this).setReferenced(false);
    return this;
  }

  [inspectCustom](depth: number, options: object): string {
    const active = checked(this).isOpen;
    if (depth < 0) return 'BroadcastChannel';
    return `BroadcastChannel ${inspect({ name: this.#name, active }, options)}`;
  }
}

defineEventHandler(BroadcastChannel.prototype, 'message');
defineEventHandler(BroadcastChannel.prototype, 'messageerror');
defineInterface(BroadcastChannel);
