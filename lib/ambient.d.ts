// What the build gives every module of lib/. Node's globals are left out on purpose: a page has
// none of them, and a program may replace them, so modules import what they use.

/** The functions of the C++ `BindingModule` with this name. */
declare function binding<Functions>(name: string): Functions;

/**
 * Loads a module when it is first needed, or to break an import cycle. The path is a literal:
 * `load<typeof import('./x.ts')>('./x.ts')`.
 */
declare function load<Module>(path: string): Module;

/** A C++ `Resource`. The name only keeps different kinds apart. */
type Handle<Name extends string> = { readonly handleOf: Name };

/** A function from the program, which is called with whatever it was promised. */
// biome-ignore lint/suspicious/noExplicitAny: its parameters are the program's business.
type Callback = (this: any, ...args: any[]) => unknown;

interface ErrorConstructor {
  stackTraceLimit: number;
  captureStackTrace(target: object, above?: unknown): void;
}
