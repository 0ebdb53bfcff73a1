// Host objects: what structured clone copies or transfers although V8 knows nothing of it.

export type PortHandle = Handle<'Port'>;

export interface HostKind<Kind extends object = object, Data = unknown> {
  is(object: object): boolean;
  /** Instances travel only in a transfer list, and are of no more use afterwards. */
  transferred?: boolean;
  /** Why this instance cannot be transferred now. It is asked before anything has changed. */
  objection?(object: Kind): string | undefined;
  /**
   * Anything cloneable. Without this method, instances can be neither cloned nor transferred.
   * A transferred kind may add ports to `ports`, and finds them at the same indexes on arrival.
   */
  pack?(object: Kind, ports: PortHandle[]): Data;
  unpack?(data: Data, ports: PortHandle[]): Kind;
}

const kinds: { name: string; mayExist(): boolean; get(): HostKind }[] = [];

/** A host sets these before anything is cloned. */
export const cloning = {
  /** The host's `DataCloneError`. */
  error: (message: string): Error => new Error(message),
  /** Whether `value` is memory of the host's own, which may not be transferred. */
  isFixed: (_value: object): boolean => false,
  /** Whether `object` is of a kind that is not registered, and may not be cloned. */
  isForeign: (_object: object): boolean => false,
};

/** Both the sending and the receiving thread must know `name`. */
export function defineHostKind<Kind extends object, Data>(
  name: string,
  kind: HostKind<Kind, Data>,
): void {
  defineLazyHostKind(
    name,
    () => true,
    () => kind,
  );
}

/** The same for a kind that is loaded only if one arrives, or once `mayExist` is true. */
export function defineLazyHostKind(name: string, mayExist: () => boolean, get: () => object): void {
  kinds.push({ name, mayExist, get: get as () => HostKind });
}

export const hostKind = (name: string): HostKind => kinds.find((kind) => kind.name === name)!.get();

export function nameOfKind(object: object): string | undefined {
  return kinds.find((kind) => kind.mayExist() && kind.get().is(object))?.name;
}
