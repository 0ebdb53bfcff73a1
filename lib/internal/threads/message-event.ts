// Node's `MessageEvent`.
import { isLoaded } from '../../boot.ts';
import { Event, type EventInit } from '../events/event.ts';
import { inspect } from '../inspect.ts';
import { defineInterface } from '../web-interface.ts';

interface MessageEventInit extends EventInit {
  data?: unknown;
  origin?: unknown;
  lastEventId?: unknown;
  source?: unknown;
  ports?: Iterable<unknown>;
}

const FAILED = 'MessageEvent constructor:';

function checkPort(value: unknown, name: string): object {
  const ports = () => load<typeof import('./message-port.ts')>('./message-port.ts');
  if (isLoaded('internal/threads/message-port') && ports().isMessagePort(value)) return value;
  const subject = `eventInitDict.${name} ("${inspect(value)}")`;
  throw new TypeError(`${FAILED} Expected ${subject} to be an instance of MessagePort.`);
}

function checkPorts(ports: Iterable<unknown>): object[] {
  if (Object(ports) !== ports || typeof ports[Symbol.iterator] !== 'function') {
    throw new TypeError(`${FAILED} eventInitDict.ports (${inspect(ports)}) is not iterable.`);
  }
  return Array.from(ports, (port, index) => checkPort(port, `ports[${index}]`));
}

let fill: (event: MessageEvent, data: unknown, ports: object[]) => void;

export class MessageEvent extends Event {
  #data: unknown = null;
  #origin = '';
  #lastEventId = '';
  #source: object | null = null;
  #ports: object[] | undefined;

  static {
    fill = (event, data, ports) => {
      event.#data = data;
      event.#ports = ports;
    };
  }

  constructor(type: string, init: MessageEventInit | null | undefined = undefined) {
    if (arguments.length === 0) throw new TypeError(`${FAILED} 1 argument required, but 0 found.`);
    super(type, init);
    if (init !== undefined && init !== null) this.#initialize(init);
  }

  #initialize({ data = null, origin = '', lastEventId = '', source, ports }: MessageEventInit) {
    this.#data = data;
    this.#origin = `${origin}`.toWellFormed();
    this.#lastEventId = `${lastEventId}`;
    this.#source = source === undefined || source === null ? null : checkPort(source, 'source');
    this.#ports = ports === undefined ? undefined : checkPorts(ports);
  }

  get data(): unknown {
    return this.#data;
  }

  get origin(): string {
    return this.#origin;
  }

  get lastEventId(): string {
    return this.#lastEventId;
  }

  get source(): object | null {
    return this.#source;
  }

  get ports(): readonly object[] {
    this.#ports ??= [];
    return Object.freeze(this.#ports);
  }

  initMessageEvent(type: string, bubbles = false, cancelable = false, ...rest: unknown[]): void {
    const [data, origin, lastEventId, source, ports] = rest;
    this.#initialize({ data, origin, lastEventId, source, ports: ports as Iterable<unknown> });
    this.initEvent(type, bubbles, cancelable);
  }
}

defineInterface(MessageEvent, ['type', 'data', 'origin', 'lastEventId', 'source', 'ports']);

/** Unlike the constructor, this keeps `undefined` as the data. */
export function createMessageEvent(type: string, data: unknown, ports: object[]): MessageEvent {
  const event = new MessageEvent(type);
  fill(event, data, ports);
  return event;
}
