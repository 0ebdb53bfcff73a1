// Module scripts: fetching a graph, and `import()`.
// https://html.spec.whatwg.org/multipage/webappapis.html#fetching-scripts
import { EsModule } from '../../internal/engine/es-module.ts';
import type { Attributes, Origin } from '../../internal/engine/scripts.ts';
import { callPage, type Invoker } from '../loop/calls.ts';
import { Source } from '../loop/native.ts';
import { queueTask } from '../loop/tasks.ts';
import { nameOfUrl, type WholeReply } from '../net/origin.ts';
import { isOk, problemOf, request } from '../net/request.ts';
import { resolveSpecifier } from './import-map.ts';
import { compileWith, decode, warnOfFailedLoad } from './sources.ts';

/** It has a module or an error once it has been fetched, and neither if that failed. */
export interface ModuleScript {
  url: string;
  module?: EsModule;
  error?: unknown;
  imports: [url: string, attributes: Attributes][];
}

type Done = (script: ModuleScript) => void;

/** A script, or those who wait for it. */
const moduleMap = new Map<string, ModuleScript | Done[]>();
const keyOf = (url: string, { type = '' }: Attributes) => `${type} ${url}`;

function attempt(url: string, make: () => EsModule): ModuleScript {
  try {
    const module = make();
    const imports: ModuleScript['imports'] = module.requests.map(({ specifier, attributes }) => [
      resolveSpecifier(specifier, url),
      attributes,
    ]);
    return { url, module, imports };
  } catch (error) {
    return { url, error, imports: [] };
  }
}

export function createModuleScript(source: string, url: string, origin?: Origin): ModuleScript {
  const resolve = (specifier: unknown) => resolveSpecifier(`${specifier}`, url);
  const fillMeta = (meta: object) => Object.assign(meta, { url, resolve });
  const compile = (text: string) =>
    EsModule.fromSource(text, origin ?? [nameOfUrl(url), 0, 0, url], fillMeta);
  return attempt(url, () => compileWith(source, url, compile));
}

function translate(url: string, source: string, { type }: Attributes): ModuleScript {
  if (type === undefined) return createModuleScript(source, url);
  return attempt(url, () => {
    if (type !== 'json') throw new TypeError(`"${type}" is not a supported module type.`);
    return EsModule.ofValue(url, JSON.parse(source));
  });
}

function wrongType({ headers }: WholeReply, { type }: Attributes): string | undefined {
  const [found] = /json|css|html/.exec(headers['content-type']) ?? [];
  return found && found !== type ? `it is ${found.toUpperCase()}, not a script` : undefined;
}

/** Calls `done` from a later task. */
function fetchOne(url: string, attributes: Attributes, done: Done): void {
  const key = keyOf(url, attributes);
  const known = moduleMap.get(key);
  if (Array.isArray(known)) {
    known.push(done);
  } else if (known) {
    queueTask(Source.network, 'import', () => done(known));
  } else {
    const waiting = [done];
    moduleMap.set(key, waiting);
    request(url, 'script', (reply) => {
      const problem = isOk(reply) ? wrongType(reply, attributes) : problemOf(reply);
      if (problem) warnOfFailedLoad({ ...reply, problem });
      const script = !problem
        ? translate(reply.url, decode(reply.body), attributes)
        : { url, imports: [] };
      moduleMap.set(key, script);
      for (const each of waiting) each(script);
    });
  }
}

/** The root, ready to evaluate, or else the script that keeps it from that. */
function link(root: ModuleScript, graph: ModuleScript[]): ModuleScript {
  const unfit = graph.filter(({ module }) => !module);
  if (unfit.length > 0) return unfit.find(({ error }) => !error) ?? unfit[0];
  const moduleOf = ([url, attributes]: [string, Attributes]) =>
    (moduleMap.get(keyOf(url, attributes)) as ModuleScript).module!;
  for (const { module, imports } of graph) {
    if (!module!.dependencies) module!.link(imports.map(moduleOf));
  }
  try {
    root.module!.instantiate();
    return root;
  } catch (error) {
    return { url: root.url, error, imports: [] };
  }
}

export function fetchImports(root: ModuleScript, done: Done): void {
  const graph: ModuleScript[] = [];
  const asked = new Set<string>();
  const visit = (script: ModuleScript) => {
    graph.push(script);
    const isLinked = script.module?.dependencies !== undefined;
    for (const [url, attributes] of isLinked ? [] : script.imports) {
      if (asked.has(keyOf(url, attributes))) continue;
      asked.add(keyOf(url, attributes));
      fetchOne(url, attributes, visit);
    }
    if (graph.length > asked.size) done(link(root, graph));
  };
  visit(root);
}

export function fetchGraph(url: string, done: Done, attributes: Attributes = {}): void {
  fetchOne(url, attributes, (root) => fetchImports(root, done));
}

const moduleInvoker: Invoker<string> = (url) => ['module-script', url];

/** `onFailure` hears of the script's error, now or after a top-level await. */
export function runModule(script: ModuleScript, onFailure: Callback, onSuccess?: Callback): void {
  const run = () =>
    script.module ? script.module.evaluate().then(onSuccess, onFailure) : onFailure(script.error);
  callPage(moduleInvoker, script.url, run, undefined, []);
}

export function importModule(specifier: string, base: string, attributes: Attributes) {
  return new Promise((resolve, reject) => {
    const url = resolveSpecifier(specifier, base);
    const run = (script: ModuleScript) => {
      if (script.module || script.error) {
        runModule(script, reject, () => resolve(script.module!.namespace()));
      } else {
        reject(new TypeError(`Failed to fetch dynamically imported module: ${url}`));
      }
    };
    fetchGraph(url, run, attributes);
  });
}
