// The page's context, and the one that `contextIsolation` gives its preload script.
import { packParcel, Unpacking } from '../../internal/clone/parcels.ts';
import { nativeScripts } from '../../internal/engine/scripts.ts';

export class World {
  readonly global: object;
  // These are taken before the world's own code runs, which may replace them.
  readonly Array: ArrayConstructor;
  readonly Error: ErrorConstructor;
  readonly Object: ObjectConstructor;
  readonly Promise: PromiseConstructor;
  /** Gives a function of this world that calls `call` with its arguments. */
  readonly wrap: (call: (args: unknown[]) => unknown) => Callback;

  constructor(global: object) {
    const own = global as typeof globalThis;
    this.global = global;
    this.Array = own.Array;
    this.Error = own.Error;
    this.Object = own.Object;
    this.Promise = own.Promise;
    const body = '"use strict"; return (...args) => call(args);';
    const name = 'node:electron/window/proxy';
    const [wrap] = nativeScripts.compileFunction(body, [name], ['call'], undefined, this.Object);
    this.wrap = wrap as World['wrap'];
  }

  /** A structured clone that is made of this world's objects. */
  clone<Value>(value: Value): Value {
    packParcel(value, undefined);
    return new Unpacking().unpack(this.Object) as Value;
  }
}

/** Set as the page starts. Without `contextIsolation` they are the same. */
export const worlds = {} as { page: World; preload: World };

export const isIsolated = (): boolean => worlds.page !== worlds.preload;
