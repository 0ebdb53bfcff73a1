// `vm.createContext`, and what is known of each context.
import { invalidArgType } from '../errors.ts';
import { validateBoolean, validateObject, validateOneOf, validateString } from '../validate.ts';

type Microtasks = Handle<'Microtasks'>;

const native = binding<{
  createContext(
    sandbox: object | undefined,
    microtasks: Microtasks | undefined,
    allowEval: boolean,
    allowWasm: boolean,
  ): object;
  createMicrotasks(): Microtasks;
  runMicrotasks(microtasks: Microtasks): void;
}>('vmContexts');

export interface ContextOptions {
  name?: string;
  origin?: string;
  codeGeneration?: { strings?: boolean; wasm?: boolean };
  microtaskMode?: 'afterEvaluate';
}

export interface Context {
  global: object;
  /** Empties the context's own microtask queue, if it has one. */
  settle(): void;
}

export const DONT_CONTEXTIFY = Symbol('vm_context_no_contextify');

/** A context refers to its key, so an entry lasts exactly as long as the context. */
const contexts = new WeakMap<object, Context>();

export function isContext(object: object): boolean {
  if (typeof object !== 'object' || object === null)
    throw invalidArgType('object', 'Object', object);
  return contexts.has(object);
}

export function contextOf(object: object, name: string): Context {
  if (!isContext(object)) throw invalidArgType(name, 'vm.Context', object);
  return contexts.get(object)!;
}

export function createContext(given: object | symbol = {}, options: ContextOptions = {}): object {
  const sandbox = given === DONT_CONTEXTIFY ? undefined : (given as object);
  if (sandbox !== undefined && isContext(sandbox)) return sandbox;
  validateObject(options, 'options');
  const { name = '', origin = '', codeGeneration = {}, microtaskMode } = options;
  validateString(name, 'options.name');
  validateString(origin, 'options.origin');
  validateObject(codeGeneration, 'options.codeGeneration');
  const { strings = true, wasm = true } = codeGeneration;
  validateBoolean(strings, 'options.codeGeneration.strings');
  validateBoolean(wasm, 'options.codeGeneration.wasm');
  validateOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);

  const microtasks = microtaskMode && native.createMicrotasks();
  const global = native.createContext(sandbox, microtasks, strings, wasm);
  const settle = () => microtasks && native.runMicrotasks(microtasks);
  contexts.set(sandbox ?? global, { global, settle });
  return sandbox ?? global;
}
