// Mocked functions and properties, with the `mock` objects that record their use.
import { invalidArgValue } from '../../errors.ts';
import { validateFunction, validateInteger } from '../../validate.ts';

interface Call {
  arguments: unknown[];
  error: unknown;
  result: unknown;
  stack: Error;
  target: unknown;
  this: unknown;
}

/** A log of uses, and values that each apply to one use still to come. */
class Uses<Entry, Override> {
  entries: Entry[] = [];
  readonly overrides = new Map<number, Override>();

  override(value: Override, given: number | undefined, name: string): void {
    const index = given ?? this.entries.length;
    validateInteger(index, name, this.entries.length);
    this.overrides.set(index, value);
  }

  next(otherwise: Override): Override {
    const index = this.entries.length;
    const value = this.overrides.has(index) ? this.overrides.get(index)! : otherwise;
    this.overrides.delete(index);
    return value;
  }
}

export class MockFunctionContext {
  readonly #uses = new Uses<Call, Callback>();
  readonly #original: Callback;
  readonly #undo: () => void;
  #implementation: Callback;
  #timesLeft: number;

  private constructor(
    original: Callback,
    implementation: Callback,
    times: number,
    undo: () => void,
  ) {
    this.#original = original;
    this.#implementation = implementation;
    this.#timesLeft = times;
    this.#undo = undo;
  }

  /** A function that looks like `original`. `undo` takes it out of the object that holds it. */
  static create(original: Callback, implementation: Callback, times: number, undo = () => {}) {
    const mock = new MockFunctionContext(original, implementation, times, undo);
    return new Proxy(original, {
      apply: (_, self, args) =>
        mock.#call(args, self, undefined, (body) => Reflect.apply(body, self, args)),
      construct: (target, args, maker) =>
        mock.#call(args, undefined, target, (body) =>
          Reflect.construct(body, args, maker),
        ) as object,
      get: (target, name, receiver) =>
        name === 'mock' ? mock : Reflect.get(target, name, receiver),
    }) as Callback & { mock: MockFunctionContext };
  }

  #call(
    args: unknown[],
    self: unknown,
    target: unknown,
    run: (body: Callback) => unknown,
  ): unknown {
    const body = this.#uses.next(this.#implementation);
    if (--this.#timesLeft === 0) this.restore();
    const call: Call = {
      arguments: args,
      error: undefined,
      result: undefined,
      stack: new Error(),
      target,
      this: self,
    };
    try {
      call.result = run(body);
      if (target) call.this = call.result;
      return call.result;
    } catch (error) {
      call.error = error;
      throw error;
    } finally {
      this.#uses.entries.push(call);
    }
  }

  get calls(): Call[] {
    return [...this.#uses.entries];
  }

  callCount(): number {
    return this.#uses.entries.length;
  }

  mockImplementation(implementation: unknown): void {
    validateFunction(implementation, 'implementation');
    this.#implementation = implementation;
  }

  mockImplementationOnce(implementation: unknown, onCall?: number): void {
    validateFunction(implementation, 'implementation');
    this.#uses.override(implementation, onCall, 'onCall');
  }

  resetCalls(): void {
    this.#uses.entries = [];
  }

  restore(): void {
    this.#implementation = this.#original;
    this.#undo();
  }
}

export class MockPropertyContext {
  readonly #uses = new Uses<{ type: 'get' | 'set'; value: unknown; stack: Error }, unknown>();
  readonly #name: PropertyKey;
  readonly #writable: boolean;
  readonly restore: () => void;
  #value: unknown;

  constructor(object: object, name: PropertyKey, value: unknown) {
    const original = Object.getOwnPropertyDescriptor(object, name);
    if (!original) throw invalidArgValue('propertyName', name, 'is not a property of the object');
    this.#name = name;
    this.#writable = Boolean(original.writable);
    this.#value = value;
    this.restore = () => void Object.defineProperty(object, name, original);
    Object.defineProperty(object, name, {
      get: () => this.#access('get', this.#value),
      set: (next) => this.mockImplementation(next),
    });
  }

  #access(type: 'get' | 'set', otherwise: unknown): unknown {
    const value = this.#uses.next(otherwise);
    this.#uses.entries.push({ type, value, stack: new Error() });
    return value;
  }

  get accesses(): object[] {
    return [...this.#uses.entries];
  }

  accessCount(): number {
    return this.#uses.entries.length;
  }

  mockImplementation(value: unknown): void {
    if (!this.#writable) throw invalidArgValue('propertyName', this.#name, 'cannot be set');
    this.#value = this.#access('set', value);
  }

  mockImplementationOnce(value: unknown, onAccess?: number): void {
    this.#uses.override(value, onAccess, 'onAccess');
  }

  resetAccesses(): void {
    this.#uses.entries = [];
  }
}
