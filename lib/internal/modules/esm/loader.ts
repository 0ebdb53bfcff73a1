// The map of this thread's ES modules. A graph is read and linked in one go, with no loop turn.
import { EsModule, type Namespace } from '../../engine/es-module.ts';
import { type Attributes, moduleWorld } from '../../engine/scripts.ts';
import { whileLoading } from '../../engine/sources.ts';
import { dirname, resolve } from '../../path/posix.ts';
import { toJavaScript } from '../compile.ts';
import { defaultConditions } from '../package-maps.ts';
import type { Format } from '../packages.ts';
import { asUrl, pathOfUrl, urlOfPath } from '../urls.ts';
import { builtinModule, revealExports } from './builtin.ts';
import { type Loaded, readModule, unknownFormat } from './read.ts';
import { resolveUrl } from './resolve.ts';

export interface Resolved {
  url: string;
  format?: Format;
  importAttributes?: Attributes;
}

/** What each importer's specifiers led to, which stays so even if the files then change. */
const resolved = new Map<string, Resolved>();

function resolveOnce(specifier: string, parent: string | undefined, _: Attributes): Resolved {
  return resolved.getOrInsertComputed(`${parent} ${specifier}`, () => ({
    url: resolveUrl(specifier, parent, defaultConditions('import')),
  }));
}

/** The steps that `module.registerHooks` takes over. */
export const importSteps = {
  resolve: resolveOnce,
  read: readModule,
};

const modules = new Map<string, EsModule>();
/** The sources of modules that are not linked yet. */
const sources = new WeakMap<EsModule, string>();
const hints = () => load<typeof import('./hints.ts')>('./hints.ts');
const interop = () => load<typeof import('./commonjs.ts')>('./commonjs.ts');

function resolveForMeta(specifier: unknown, parent: string): string {
  try {
    return whileLoading(() => importSteps.resolve(`${specifier}`, parent, {}).url);
  } catch (error) {
    // The file need not exist.
    const url = (error as { url?: string } | undefined)?.url;
    if (url === undefined) throw error;
    return url;
  }
}

export function sourceModule(url: string, source: string, isMain: boolean): EsModule {
  const module = EsModule.fromSource(source, [url], (meta) => {
    const filename = url.startsWith('file:') && pathOfUrl(url);
    Object.assign(meta, filename && { dirname: dirname(filename), filename }, {
      main: isMain,
      resolve: (specifier: unknown) => resolveForMeta(specifier, url),
      url,
    });
  });
  sources.set(module, source);
  return module;
}

function translate(url: string, loaded: Loaded, isMain: boolean): EsModule {
  if (loaded.format === 'builtin') return builtinModule(url);
  const [source, format] = toJavaScript(loaded.source ?? '', url, loaded.format);
  if (format === 'module') return sourceModule(url, source, isMain);
  if (format === 'json') return interop().jsonModule(url, source);
  if (format !== 'commonjs') throw unknownFormat(format, url);
  return interop().commonJsModule(url, loaded.source == null ? undefined : source, isMain);
}

/** The module that has this key, made if there is none. A key is a URL, with any `type` before it. */
export function moduleFor(key: string, make: () => EsModule): EsModule {
  return modules.getOrInsertComputed(key, make);
}

function fetchModule(specifier: string, parent: string | undefined, given: Attributes): EsModule {
  const { url, format, importAttributes = given } = importSteps.resolve(specifier, parent, given);
  const key = importAttributes.type === undefined ? url : `${importAttributes.type} ${url}`;
  return moduleFor(key, () =>
    translate(url, importSteps.read(url, format, importAttributes), parent === undefined),
  );
}

function linkOne(module: EsModule): void {
  const dependencies = module.requests.map(({ specifier, attributes }) =>
    fetchModule(specifier, module.url, attributes),
  );
  for (const dependency of dependencies) revealExports(dependency, sources.get(module));
  module.link(dependencies);
  sources.delete(module);
}

/** Makes `root` ready to evaluate. */
export function prepareGraph(root: EsModule): EsModule {
  const reached = new Set([root]);
  for (const module of reached) {
    if (module.status !== 'new') continue;
    if (!module.dependencies) linkOne(module);
    for (const dependency of module.dependencies!) reached.add(dependency);
  }
  try {
    root.instantiate(moduleWorld.home);
  } catch (error) {
    throw hints().explainMissingExport(error, reached);
  }
  return root;
}

/** With no `parent`, the specifier is the entry's URL. */
export function loadGraph(
  specifier: string,
  parent?: string,
  attributes: Attributes = {},
): EsModule {
  return whileLoading(() => prepareGraph(fetchModule(specifier, parent, attributes)));
}

export async function evaluateGraph(root: EsModule): Promise<void> {
  try {
    await root.evaluate();
  } catch (error) {
    throw hints().explainMissingGlobal(error);
  }
}

export const currentFolderUrl = (): string => urlOfPath(resolve('x').slice(0, -1));

// Node's `import()` of a small file evaluates in the sixth microtask and settles in the twelfth.
// Taking as long keeps it in the same place among a program's own short promise chains.
const MICROTASKS_BEFORE = 5;
const MICROTASKS_AFTER = 3;

/** What `import()` does in code whose name is `referrer`. */
export async function importModule(
  specifier: string,
  referrer: string | undefined,
  attributes: Attributes,
): Promise<Namespace> {
  const named = referrer && asUrl(referrer);
  const parent = named && /^[a-z][a-z\d+.-]*:/i.test(named) ? named : currentFolderUrl();
  for (let turn = 0; turn < MICROTASKS_BEFORE; turn++) await undefined;
  const module = loadGraph(specifier, parent, attributes);
  revealExports(module);
  await evaluateGraph(module);
  for (let turn = 0; turn < MICROTASKS_AFTER; turn++) await undefined;
  return module.namespace();
}
