// `MessageChannelMain`, and what else of a page's can arrive in the main process.
import { defineHostKind, defineLazyHostKind, type PortHandle } from '../../internal/clone/kinds.ts';
import { EventEmitter } from '../../internal/events/emitter.ts';
import { createChannel, Endpoint } from '../../internal/threads/endpoint.ts';
import { received } from '../../web/workers/census.ts';

const endpoints = new WeakMap<object, Endpoint>();

class MessagePortMain extends EventEmitter {
  constructor(handle: PortHandle) {
    super();
    const hear = (name: string, ...args: unknown[]) => {
      received.count++;
      this.emit(name, ...args);
    };
    const endpoint = new Endpoint(handle, {
      message: (data, transferred) => hear('message', { data, ports: transferred.filter(isPort) }),
      error(error) {
        throw error;
      },
      close: () => endpoints.has(this) && hear('close'),
    });
    endpoints.set(this, endpoint);
  }

  postMessage(message: unknown, transfer: unknown = []): void {
    endpoints.get(this)?.post(message, toPorts(transfer));
  }

  start(): void {
    endpoints.get(this)?.setStarted(true);
  }

  close(): void {
    endpoints.get(this)?.close();
  }
}

const isPort = (value: unknown) => value instanceof MessagePortMain;

export function toPorts(transfer: unknown): object[] {
  if (Array.isArray(transfer) && transfer.every(isPort)) return transfer;
  throw new TypeError('The transfer list must be an array of MessagePortMain objects');
}

export class MessageChannelMain {
  port1: MessagePortMain;
  port2: MessagePortMain;

  constructor() {
    [this.port1, this.port2] = createChannel().map((handle) => new MessagePortMain(handle));
  }
}

/** Under the names that a page gives these kinds. */
export function definePortKinds(): void {
  defineHostKind<MessagePortMain, number>('web MessagePort', {
    is: isPort,
    transferred: true,
    objection: (port) => (endpoints.get(port)?.isOpen ? undefined : 'The port is already closed.'),
    pack(port, handles) {
      const endpoint = endpoints.get(port)!;
      endpoints.delete(port);
      return endpoint.release(handles);
    },
    unpack: (index, handles) => new MessagePortMain(handles[index]),
  });
  const unpack = ([bytes, options, name]: [Uint8Array, object, string?]) => {
    const { Blob, File } = load<typeof import('../../internal/blob.ts')>('../../internal/blob.ts');
    return name === undefined ? new Blob([bytes], options) : new File([bytes], name, options);
  };
  defineLazyHostKind(
    'web Blob',
    () => false,
    () => ({ unpack }),
  );
}
