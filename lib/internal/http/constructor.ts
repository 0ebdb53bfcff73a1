import { defineMembers } from '../streams/base.ts';

interface Constructor<Instance, Args extends unknown[]> {
  new (...args: Args): Instance;
  (this: Instance, ...args: Args): void;
  prototype: Instance;
}

/**
 * Gives `initialize` the members of a class, since mocks inherit with `ServerResponse.call(this)`.
 * A wrapper would hide its assignments from V8, which sizes each message by them.
 */
export function constructorOf<Instance extends object, Args extends unknown[]>(
  Members: { prototype: Instance },
  initialize: (this: Instance, ...args: Args) => void,
): Constructor<Instance, Args> {
  defineMembers(Members.prototype, Members.prototype);
  Object.defineProperty(Members.prototype, 'constructor', { value: initialize, enumerable: false });
  initialize.prototype = Members.prototype;
  return Object.setPrototypeOf(initialize, Object.getPrototypeOf(Members));
}
