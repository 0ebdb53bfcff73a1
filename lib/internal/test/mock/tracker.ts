// `mock` and `t.mock`: makes mocks, and remembers them so that all can be undone.
import { invalidArgType, invalidArgValue } from '../../errors.ts';
import {
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
} from '../../validate.ts';
import { MockFunctionContext, MockPropertyContext } from './functions.ts';
import type { MockTimers } from './timers.ts';

type Options = { times?: number; getter?: boolean; setter?: boolean };

/** Reads `(...functions, [options])`, where any of the functions may be left out. */
function splitOptions(args: unknown[], count: number): [functions: unknown[], options: Options] {
  const early = args.findIndex((arg) => typeof arg === 'object' && arg !== null);
  const at = early >= 0 && early < count ? early : count;
  const options = args[at] === undefined ? {} : args[at];
  validateObject(options, 'options');
  return [args.slice(0, at), options];
}

function timesOf({ times = Infinity }: Options): number {
  if (times !== Infinity) validateInteger(times, 'options.times', 1);
  return times;
}

function validateMember(object: unknown, name: unknown, label: string): asserts object is object {
  if (typeof object !== 'function') validateObject(object, 'object');
  if (typeof name !== 'string' && typeof name !== 'symbol')
    throw invalidArgType(label, ['string', 'symbol'], name);
}

function findDescriptor(object: object | null, name: PropertyKey): PropertyDescriptor | undefined {
  if (object === null) return undefined;
  return (
    Object.getOwnPropertyDescriptor(object, name) ??
    findDescriptor(Object.getPrototypeOf(object), name)
  );
}

export class MockTracker {
  #mocks: { restore(): void }[] = [];
  #timers: MockTimers | undefined;

  get timers(): MockTimers {
    this.#timers ??= new (load<typeof import('./timers.ts')>('./timers.ts').MockTimers)();
    return this.#timers;
  }

  fn(...args: unknown[]) {
    const [[original = function () {}, implementation = original], options] = splitOptions(args, 2);
    validateFunction(original, 'original');
    validateFunction(implementation, 'implementation');
    const mocked = MockFunctionContext.create(original, implementation, timesOf(options));
    this.#mocks.push(mocked.mock);
    return mocked;
  }

  method(object: unknown, name: PropertyKey, ...args: unknown[]) {
    validateMember(object, name, 'methodName');
    const [[given], options] = splitOptions(args, 1);
    const { getter = false, setter = false } = options;
    validateBoolean(getter, 'options.getter');
    validateBoolean(setter, 'options.setter');
    if (getter && setter)
      throw invalidArgValue('options.setter', setter, "cannot be used with 'options.getter'");
    const part = getter ? 'get' : setter ? 'set' : 'value';
    const descriptor = findDescriptor(object, name);
    // A built-in's lazy members are accessors until they are first read.
    const original = part === 'value' ? Reflect.get(object, name) : descriptor?.[part];
    if (typeof original !== 'function')
      throw invalidArgValue('methodName', original, 'must be a method');
    const implementation = given === undefined ? original : given;
    validateFunction(implementation, 'implementation');

    const own = Object.getOwnPropertyDescriptor(object, name);
    const undo = () =>
      void (own ? Object.defineProperty(object, name, own) : Reflect.deleteProperty(object, name));
    const mocked = MockFunctionContext.create(original, implementation, timesOf(options), undo);
    const shape =
      part === 'value' ? { writable: true, enumerable: descriptor?.enumerable } : descriptor;
    Object.defineProperty(object, name, {
      ...shape,
      configurable: own?.configurable ?? true,
      [part]: mocked,
    });
    this.#mocks.push(mocked.mock);
    return mocked;
  }

  #accessor(kind: 'getter' | 'setter', object: unknown, name: PropertyKey, args: unknown[]) {
    const [[implementation], options] = splitOptions(args, 1);
    if (options[kind] === false) throw invalidArgValue(`options.${kind}`, false, 'cannot be false');
    return this.method(object, name, implementation, { [kind]: true, ...options });
  }

  getter(object: unknown, name: PropertyKey, ...args: unknown[]) {
    return this.#accessor('getter', object, name, args);
  }

  setter(object: unknown, name: PropertyKey, ...args: unknown[]) {
    return this.#accessor('setter', object, name, args);
  }

  property(object: unknown, name: PropertyKey, ...value: unknown[]): object {
    validateMember(object, name, 'propertyName');
    const mock = new MockPropertyContext(
      object,
      name,
      value.length > 0 ? value[0] : Reflect.get(object, name),
    );
    this.#mocks.push(mock);
    return new Proxy(object, {
      get: (target, key) => (key === 'mock' ? mock : Reflect.get(target, key)),
    });
  }

  restoreAll(): void {
    // Newest first, in case a member was mocked twice.
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset(): void {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}
