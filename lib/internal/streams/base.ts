// `Stream`, the oldest kind and the base of the others, and how those are put together.
import {
  type CallableClass,
  type EmitterOptions,
  EventEmitter,
  type ListenerTable,
} from '../events/emitter.ts';
import type { AnyStream, Stream as StreamShape } from './types.ts';

export type Members<Instance> = Partial<Instance> & ThisType<Instance>;

/** Streams are functions, not classes, since packages inherit with `Readable.call(this)`. */
export function inherit(Child: { prototype: object }, Parent: { prototype: object }): void {
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
  Object.setPrototypeOf(Child, Parent);
}

/** Methods stay enumerable, as mixins expect, and accessors do not. */
export function defineMembers(prototype: object, members: object): void {
  for (const name of Reflect.ownKeys(members)) {
    const member = Object.getOwnPropertyDescriptor(members, name)!;
    Object.defineProperty(prototype, name, { ...member, enumerable: 'value' in member });
  }
}

/** The same slots for every stream, so that finding a listener is one load. */
function Listeners(this: ListenerTable) {
  this.close = undefined;
  this.error = undefined;
  this.prefinish = undefined;
  this.finish = undefined;
  this.drain = undefined;
  this.data = undefined;
  this.end = undefined;
  this.readable = undefined;
}
Listeners.prototype = Object.create(null);
export const StreamListeners = Listeners as unknown as new () => ListenerTable;

export type Stream = StreamShape;
export const Stream = function (this: Stream, options?: EmitterOptions) {
  EventEmitter.call(this, options);
} as CallableClass<Stream, EmitterOptions>;
inherit(Stream, EventEmitter);

Stream.prototype.pipe = function (this: AnyStream, destination: AnyStream, options) {
  return load<typeof import('./legacy.ts')>('./legacy.ts').pipeLegacy(this, destination, options);
};
