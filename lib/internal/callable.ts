/** A constructor that also works without `new`, and on an object that exists. */
interface Callable<Instance, Args extends unknown[]> {
  new (...args: Args): Instance;
  (this: Instance | undefined, ...args: Args): Instance;
  prototype: Instance;
}

/**
 * Turns a class without fields or a constructor into a function, since packages still inherit with
 * `Socket.call(this)`. `initialize` calls the parent's constructor itself.
 */
export function callable<Instance extends object, Args extends unknown[]>(
  name: string,
  Members: { prototype: Instance },
  initialize: (this: Instance, ...args: Args) => void,
): Callable<Instance, Args> {
  const Made = function (this: Instance, ...args: Args) {
    if (!(this instanceof Made)) return new Made(...args);
    initialize.apply(this, args);
    return this;
  } as Callable<Instance, Args>;
  Made.prototype = Members.prototype;
  Made.prototype.constructor = Made;
  Object.defineProperty(Made, 'name', { value: name });
  return Object.setPrototypeOf(Made, Object.getPrototypeOf(Members));
}
