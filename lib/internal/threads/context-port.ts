// `moveMessagePortToContext`: a port whose object and messages belong to a `vm` context.
import { loadPublic } from '../../boot.ts';
import type { PortHandle } from '../clone/kinds.ts';
import { packParcel, Unpacking } from '../clone/parcels.ts';
import { toTransferList } from '../clone/structured-clone.ts';
import { codedError, invalidArgType } from '../errors.ts';
import { Endpoint } from './endpoint.ts';
import { contextPorts, endpointOf, postWithTransfer } from './message-port.ts';

type Dispatch = (type: string, data: unknown, ports: readonly object[]) => void;
type Connect = (port: object, dispatch: Dispatch) => [Endpoint, post: Callback];
type PortClass = new (connect: Connect) => object;

/** Its text is run in the other context, so it can use nothing from this file. */
function definePortClass(): PortClass {
  class DOMException extends Error {}

  return class MessagePort {
    #endpoint: Endpoint;
    #post: Callback;

    constructor(connect: Connect) {
      [this.#endpoint, this.#post] = connect(this, (type, data, ports) => {
        const handler = Reflect.get(this, `on${type}`);
        if (typeof handler !== 'function') return;
        handler.call(this, { data, target: this, type, ports: Array.from(ports) });
      });
    }

    postMessage(value: unknown, transferList?: unknown): void {
      try {
        this.#post(value, transferList);
      } catch (error) {
        const { name, message, code } = Object(error);
        if (name !== 'DataCloneError') throw error;
        throw Object.assign(new DOMException(message), { name, code });
      }
    }

    start(): void {
      this.#endpoint.setStarted(true);
    }

    close(): void {
      this.#endpoint.close();
    }

    ref(): void {
      this.#endpoint.setReferenced(true);
    }

    unref(): void {
      this.#endpoint.setReferenced(false);
    }

    hasRef(): boolean {
      return this.#endpoint.hasRef();
    }
  };
}

class ContextUnpacking extends Unpacking {
  #Port: PortClass;

  constructor(Port: PortClass) {
    super();
    this.#Port = Port;
  }

  override create(name: string, index: unknown, handles: PortHandle[]): object {
    if (name === 'MessagePort') return openIn(this.#Port, handles[index as number]);
    const message = `A ${name} cannot be made in the context of this port`;
    throw codedError(Error, 'ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE', message);
  }

  override unpack(): unknown {
    return super.unpack(this.#Port);
  }
}

function moveInto(Port: PortClass, value: unknown, transfer?: unknown[]): unknown {
  packParcel(value, transfer);
  return new ContextUnpacking(Port).unpack();
}

function openIn(Port: PortClass, handle: PortHandle): object {
  return new Port((port, dispatch) => {
    const endpoint = new Endpoint(handle, {
      // A brief message was read into this context.
      message: (data, ports) =>
        dispatch('message', data instanceof Object ? moveInto(Port, data) : data, ports),
      error: (error) => dispatch('messageerror', error, []),
      unpacking: () => new ContextUnpacking(Port),
    });
    contextPorts.set(port, endpoint);
    endpoint.setReferenced(true);
    return [endpoint, (value, list) => postWithTransfer(endpoint, value, toTransferList(list))];
  });
}

export function moveMessagePortToContext(port: unknown, context: object): unknown {
  const endpoint = endpointOf(port);
  if (!endpoint) throw invalidArgType('port', 'MessagePort', port);
  if (!endpoint.isOpen) {
    throw codedError(Error, 'ERR_CLOSED_MESSAGE_PORT', 'Cannot send data on closed MessagePort');
  }
  const { runInContext } = loadPublic('vm') as { runInContext: Callback };
  return moveInto(runInContext(`(${definePortClass})()`, context) as PortClass, port, [port]);
}
