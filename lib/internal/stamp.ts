/**
 * A subclass puts its private fields on the object that it is given. The program cannot see them,
 * and they cost far less than a `WeakMap`.
 */
export class Stamp {
  constructor(target: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this makes `target` the subclass's `this`.
    return target;
  }
}
