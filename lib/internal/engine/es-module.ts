// One ES module, for any host. The host finds each request's module, links, then evaluates.
import type { ThrowSite } from '../process/uncaught.ts';
import type { Attributes, Origin } from './scripts.ts';
import { sourceMapUrls, sourceTools, whileLoading } from './sources.ts';

interface ModuleRequest {
  specifier: string;
  attributes: Attributes;
}

export type Namespace = Record<string, unknown>;
type ModuleHandle = Handle<'Module'>;

const native = binding<{
  compile(
    source: string,
    origin: Origin,
    fillMeta: (meta: object) => void,
  ): [ModuleHandle, ModuleRequest[], sourceMapUrl: string | undefined];
  createSynthetic(name: string, exports: string[], evaluate: () => void): ModuleHandle;
  setExport(module: ModuleHandle, name: string, value: unknown): void;
  link(module: ModuleHandle, dependencies: ModuleHandle[]): void;
  instantiate(module: ModuleHandle, home: object): void;
  evaluate(module: ModuleHandle): Promise<void>;
  status(module: ModuleHandle): number;
  outcome(module: ModuleHandle): unknown;
  isAsync(module: ModuleHandle): boolean;
  stalledAwaits(module: ModuleHandle): ThrowSite[];
}>('esModules');

// In the engine's order. A module that waits at a top-level await counts as evaluated.
const STATUSES = ['new', 'instantiating', 'ready', 'evaluating', 'evaluated', 'failed'] as const;

export class EsModule {
  readonly #handle: ModuleHandle;
  readonly url: string;
  readonly requests: readonly ModuleRequest[];
  /** One for each request, once linked. */
  dependencies: readonly EsModule[] | undefined;

  private constructor(handle: ModuleHandle, url: string, requests: ModuleRequest[]) {
    this.#handle = handle;
    this.url = url;
    this.requests = requests;
  }

  /** Compiles one of the program's own sources, whose name is its URL. */
  static fromSource(source: string, origin: Origin, fillMeta: (meta: object) => void): EsModule {
    const [url] = origin;
    return whileLoading(() => {
      const text = sourceTools.rewrite(source, origin, 'module');
      const [handle, requests, sourceMapUrl] = native.compile(text, origin, fillMeta);
      if (sourceMapUrl) sourceMapUrls.set(url, sourceMapUrl);
      return new EsModule(handle, url, requests);
    });
  }

  /** Compiles a source that the program did not write, or that will not run. */
  static unwatched(source: string, url: string): EsModule {
    const [handle, requests] = native.compile(source, [url], () => {});
    return new EsModule(handle, url, requests);
  }

  /** A module with no source, whose `evaluate` sets its exports. */
  static synthetic(url: string, names: Iterable<string>, evaluate: (module: EsModule) => void) {
    const handle = native.createSynthetic(url, [...new Set(names)], () => evaluate(module));
    const module: EsModule = new EsModule(handle, url, []);
    return module;
  }

  /** A module with a default export and no other, such as a JSON file's. */
  static ofValue(url: string, value: unknown): EsModule {
    return EsModule.synthetic(url, ['default'], (module) => module.setExport('default', value));
  }

  /** For a synthetic module that is instantiated. */
  setExport(name: string, value: unknown): void {
    native.setExport(this.#handle, name, value);
  }

  link(dependencies: readonly EsModule[]): void {
    native.link(
      this.#handle,
      dependencies.map((module) => module.#handle),
    );
    this.dependencies = dependencies;
  }

  /**
   * Binds the imports of the whole graph, all of which must be linked. `home` is any object of the
   * context in which the graph is to run.
   */
  instantiate(home: object = this): void {
    native.instantiate(this.#handle, home);
  }

  /** Runs the graph up to its top-level awaits. What it throws rejects the promise. */
  evaluate(): Promise<void> {
    return native.evaluate(this.#handle);
  }

  get status(): (typeof STATUSES)[number] {
    return STATUSES[native.status(this.#handle)];
  }

  /** Throws what the module threw, if it failed. */
  namespace(): Namespace {
    if (this.status === 'failed') throw native.outcome(this.#handle);
    return native.outcome(this.#handle) as Namespace;
  }

  /** Whether the instantiated graph has a top-level await. */
  get isAsync(): boolean {
    return native.isAsync(this.#handle);
  }

  stalledAwaits(): ThrowSite[] {
    return native.stalledAwaits(this.#handle);
  }
}
