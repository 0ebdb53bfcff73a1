// The full path of structured clone. src/engine/clone.cpp drives V8's serializer, calls the
// methods here for host objects, and leaves the result on a desk that holds one parcel.
import { cloning, hostKind, nameOfKind, type PortHandle } from './kinds.ts';
import { isMarkedAsUntransferable } from './marks.ts';

const { isDetachable } = binding<{ isDetachable(value: unknown): boolean | undefined }>('clone');
const native = binding<{
  pack(value: unknown, buffers: ArrayBuffer[] | undefined, hooks: Packing): void;
  unpack(hooks: Unpacking, home: object): unknown;
}>('messages');

/** A cloned host object's kind and data, or the index of a transferred one. */
type Description = [kind: string, data: unknown] | number;

const UNSUPPORTED = 'Cannot clone object of unsupported type.';

class Packing {
  buffers: ArrayBuffer[] = [];
  #hosts: Map<object, [index: number, kind: string]> | undefined;

  transfer(items: readonly unknown[]): void {
    const listed = new Set<unknown>();
    for (const item of items) {
      if (isMarkedAsUntransferable(item))
        this.refuse('Cannot transfer object of unsupported type.');
      const detachable = isDetachable(item);
      const name = detachable === undefined ? this.#transferHost(item) : 'ArrayBuffer';
      if (listed.has(item)) this.refuse(`Transfer list contains duplicate ${name}`);
      listed.add(item);
      if (detachable === false) this.refuse('Cannot transfer object of unsupported type.');
      if (detachable) this.buffers.push(item as ArrayBuffer);
    }
  }

  #transferHost(item: unknown): string {
    const name = Object(item) === item ? nameOfKind(item as object) : undefined;
    if (name === undefined || !hostKind(name).transferred) {
      this.refuse('Found invalid object in transferList.');
    }
    this.#checkHost(item as object, name);
    this.#hosts ??= new Map();
    this.#hosts.set(item as object, [this.#hosts.size, name]);
    return name;
  }

  #checkHost(object: object, name: string): void {
    const objection = hostKind(name).objection?.(object);
    if (objection !== undefined) this.refuse(objection);
  }

  refuse(message: string): never {
    throw cloning.error(message);
  }

  /** Undefined means that no object with the same prototype is one either. */
  isHost(object: object): boolean | undefined {
    if (nameOfKind(object) !== undefined || cloning.isForeign(object)) return true;
    // Some kinds, such as abort signals, are transferable only one by one.
    return this.#hosts ? false : undefined;
  }

  describe(object: object, uncloneable: boolean): Description {
    const transferred = this.#hosts?.get(object);
    if (transferred) return transferred[0];
    const name = uncloneable ? undefined : nameOfKind(object);
    const kind = name === undefined ? undefined : hostKind(name);
    if (!kind?.pack) this.refuse(UNSUPPORTED);
    if (kind.transferred) {
      this.refuse('Object that needs transfer was found in message but not listed in transferList');
    }
    return [name!, kind.pack(object, [])];
  }

  /** The value has been written, so what is transferred can now be given up. */
  release(): [Description[], PortHandle[]] | undefined {
    // A getter may have closed or sent one of them since the list was checked.
    for (let index = 0; index < this.buffers.length; index++) {
      if (!isDetachable(this.buffers[index])) this.refuse('An ArrayBuffer is already detached');
    }
    if (!this.#hosts) return undefined;
    const hosts = [...this.#hosts];
    for (const [object, [, name]] of hosts) this.#checkHost(object, name);
    const ports: PortHandle[] = [];
    return [hosts.map(([object, [, name]]) => [name, hostKind(name).pack!(object, ports)]), ports];
  }
}

export class Unpacking {
  transferred: object[] = [];

  adopt(manifest: [string, unknown][], ports: PortHandle[]): void {
    this.transferred = manifest.map(([name, data]) => this.create(name, data, ports));
  }

  revive(description: Description): object {
    if (typeof description === 'number') return this.transferred[description];
    return this.create(description[0], description[1], []);
  }

  create(name: string, data: unknown, ports: PortHandle[]): object {
    return hostKind(name).unpack!(data, ports);
  }

  /** Takes the parcel on the desk. The value is made in the context that made `home`. */
  unpack(home: object = this): unknown {
    return native.unpack(this, home);
  }
}

/** Leaves `value` on the desk as a parcel. */
export function packParcel(value: unknown, transfer: readonly unknown[] | undefined): void {
  const packing = new Packing();
  if (transfer?.length) packing.transfer(transfer);
  native.pack(value, transfer?.length ? packing.buffers : undefined, packing);
}
