// `BlockList` and `SocketAddress` in structured clone.
import { BlockList } from '../../net/block-list.ts';
import { SocketAddress } from '../../net/socket-address.ts';
import type { HostKind } from '../kinds.ts';

export const blockListKind: HostKind<BlockList, string[]> = {
  is: (object) => BlockList.isBlockList(object),
  pack: (list) => list.rules.reverse(),
  unpack(rules) {
    const list = new BlockList();
    list.fromJSON(rules);
    return list;
  },
};

export const socketAddressKind: HostKind<SocketAddress, object> = {
  is: (object) => SocketAddress.isSocketAddress(object),
  pack: (address) => address.toJSON(),
  unpack: (fields) => new SocketAddress(fields),
};
