// `server._handle`: the link between a `net.Server` and its listening socket in C++.
import { type SocketResource, StreamHandle } from './handle.ts';
import type { Address } from './ip.ts';

type Resource = Handle<'listener'>;
type Accepted = (connection: SocketResource | number) => void;

const native = binding<{
  listen(accepted: Accepted, at: Address, backlog: number, ...flags: unknown[]): Resource | number;
  adopt(accepted: Accepted, fd: number, backlog: number): Resource | number;
  close(listener: Resource): void;
  setReferenced(listener: Resource, referenced: boolean): void;
  address(listener: Resource): Address | number;
  descriptor(listener: Resource): number;
}>('listener');

export const DEFAULT_BACKLOG = 511;

export interface ListenFlags {
  ipv6Only?: boolean;
  reusePort?: boolean;
  readableAll?: boolean;
  writableAll?: boolean;
}

export class ListenerHandle {
  onconnection: (status: number, connection?: StreamHandle) => void = () => {};
  #resource!: Resource;

  /** Both ways to open one return a negative errno if they fail. */
  static listen(at: Address, backlog: number, flags: ListenFlags): ListenerHandle | number {
    const { ipv6Only, reusePort, readableAll, writableAll } = flags;
    const switches = [ipv6Only, reusePort, readableAll, writableAll].map((each) => each === true);
    return ListenerHandle.#open((accepted) => native.listen(accepted, at, backlog, ...switches));
  }

  static adopt(fd: number, backlog: number): ListenerHandle | number {
    return ListenerHandle.#open((accepted) => native.adopt(accepted, fd, backlog));
  }

  static #open(start: (accepted: Accepted) => Resource | number): ListenerHandle | number {
    const handle = new ListenerHandle();
    const resource = start((connection) => {
      if (typeof connection === 'number') handle.onconnection(connection);
      else handle.onconnection(0, new StreamHandle(connection));
    });
    if (typeof resource === 'number') return resource;
    handle.#resource = resource;
    return handle;
  }

  close(): void {
    native.close(this.#resource);
  }

  ref(): void {
    native.setReferenced(this.#resource, true);
  }

  unref(): void {
    native.setReferenced(this.#resource, false);
  }

  address(): Address | number {
    return native.address(this.#resource);
  }

  get fd(): number {
    return native.descriptor(this.#resource);
  }
}
