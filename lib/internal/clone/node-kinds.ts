// The host objects of a Node thread. A module that is not loaded has no instances, so none is
// loaded here until one of its objects arrives.
import { isLoaded } from '../../boot.ts';
import { isPoolMemory } from '../buffer/allocate.ts';
import type { BlockList } from '../net/block-list.ts';
import type { SocketAddress } from '../net/socket-address.ts';
import { env } from '../process/env.ts';
import { cloning, defineHostKind, type PortHandle } from './kinds.ts';

const exceptions = () => load<typeof import('../dom-exception.ts')>('../dom-exception.ts');
const ports = () => load<typeof import('../threads/message-port.ts')>('../threads/message-port.ts');
const blockLists = () => load<typeof import('../net/block-list.ts')>('../net/block-list.ts');
const addresses = () => load<typeof import('../net/socket-address.ts')>('../net/socket-address.ts');

/** An end of a channel that no `Endpoint` has opened yet. */
export class LooseEnd {
  readonly handle: PortHandle;

  constructor(handle: PortHandle) {
    this.handle = handle;
  }
}

export function defineNodeKinds(): void {
  cloning.error = (message) => new (exceptions().DOMException)(message, 'DataCloneError');
  cloning.isFixed = isPoolMemory;

  defineHostKind<LooseEnd, number>('end', {
    is: (object) => object instanceof LooseEnd,
    transferred: true,
    pack: (end, handles) => handles.push(end.handle) - 1,
    unpack: (index, handles) => new LooseEnd(handles[index]),
  });

  defineHostKind<object, object>('process.env', {
    is: (object) => object === env,
    pack: (variables) => ({ ...variables }),
    unpack: (variables) => variables,
  });

  defineHostKind<object, number>('MessagePort', {
    is: (object) => isLoaded('internal/threads/message-port') && ports().isMessagePort(object),
    transferred: true,
    objection: (port) =>
      ports().endpointOf(port)!.isOpen
        ? undefined
        : 'MessagePort in transfer list is already detached',
    pack: (port, handles) => ports().endpointOf(port)!.release(handles),
    unpack: (index, handles) => ports().createPort(handles[index]),
  });

  defineHostKind<BlockList, string[]>('BlockList', {
    is: (object) =>
      isLoaded('internal/net/block-list') && blockLists().BlockList.isBlockList(object),
    pack: (list) => list.rules.reverse(),
    unpack(rules) {
      const list = new (blockLists().BlockList)();
      list.fromJSON(rules);
      return list;
    },
  });

  defineHostKind<SocketAddress, object>('SocketAddress', {
    is: (object) =>
      isLoaded('internal/net/socket-address') && addresses().SocketAddress.isSocketAddress(object),
    pack: (address) => address.toJSON(),
    unpack: (fields) => new (addresses().SocketAddress)(fields),
  });

  defineHostKind<Error, [string, string, string | undefined]>('DOMException', {
    is: (object) =>
      Error.isError(object) &&
      isLoaded('internal/dom-exception') &&
      object instanceof exceptions().DOMException,
    pack: ({ message, name, stack }) => [message, name, stack],
    unpack: ([message, name, stack]) =>
      Object.assign(new (exceptions().DOMException)(message, name), { stack }),
  });
}
