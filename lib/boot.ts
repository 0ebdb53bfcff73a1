// The loader of lib/'s own modules, and the first of them to run.

type Exports = Record<string, unknown>;
type Loader = (id: string) => Exports;

interface Builtins {
  compile(id: string): (exports: object, require: (id: string) => unknown, bind: Loader) => void;
  bindings(name: string): Exports;
  list(prefix: string): string[];
}

declare const exports: Exports;

const loaded = new Map<string, { exports: Exports }>([['boot', { exports }]]);
const bindings = new Map<string, Exports>();
const hostModules = new Map<string, unknown>();
let native: Builtins;
let publicNames: Set<string>;

function getBinding(name: string): Exports {
  if (!bindings.has(name)) bindings.set(name, native.bindings(name));
  return bindings.get(name)!;
}

export function loadModule(id: string): Exports {
  let module = loaded.get(id);
  if (module) return module.exports;
  module = { exports: {} };
  const body = native.compile(id);
  loaded.set(id, module);
  try {
    if (id.startsWith('npm/')) body(module, loadPublic, getBinding);
    else body(module.exports, loadModule, getBinding);
  } catch (error) {
    // A stack overflow can strike here, and the next attempt may well succeed.
    loaded.delete(id);
    throw error;
  }
  return module.exports;
}

/** The names of the files in lib/node, such as `fs` and `fs/promises`. */
export function publicModuleNames(): ReadonlySet<string> {
  publicNames ??= new Set(native.list('node/'));
  return publicNames;
}

/** What a program gets for a built-in's name, with or without `node:`. */
export function loadPublic(name: string): unknown {
  const bare = name.startsWith('node:') ? name.slice(5) : name;
  return hostModules.get(bare) ?? loadModule(`node/${bare}`).default;
}

/** Adds a built-in that only this thread's host has. */
export function definePublic(name: string, value: object): void {
  hostModules.set(name, value);
  (publicModuleNames() as Set<string>).add(name);
}

export function isLoaded(id: string): boolean {
  return loaded.has(id);
}

export function loadedModules(): string[] {
  return [...loaded.keys()];
}

export function createLoader(builtins: Builtins): Loader {
  native = builtins;
  return loadModule;
}
