// `require` of an ES module.
import { EsModule, type Namespace } from '../../engine/es-module.ts';
import { whileLoading } from '../../engine/sources.ts';
import { codedError } from '../../errors.ts';
import { process } from '../../process/object.ts';
import { Module } from '../commonjs.ts';
import { asUrl } from '../urls.ts';
import { moduleFor, prepareGraph, sourceModule } from './loader.ts';
import { runMainModule } from './main.ts';

const FLAGGED_SOURCE =
  "export * from 'original'; export { default } from 'original'; export const __esModule = true;";

/** The engine cannot evaluate a graph that leads back into one which is under way. */
function refuseCycles(root: EsModule, from: string): void {
  const reached = new Set([root]);
  for (const module of reached) {
    if (module.status === 'evaluating') {
      const message = `Cannot require() ES Module ${root.url} in a cycle through ${module.url}.${from}`;
      throw codedError(Error, 'ERR_REQUIRE_CYCLE_MODULE', message);
    }
    if (module.status !== 'ready') continue;
    for (const dependency of module.dependencies ?? []) reached.add(dependency);
  }
}

/** Compiled code takes `default` for the default export only if `__esModule` is set. */
function withFlag(module: EsModule): Namespace {
  const flagged = EsModule.unwatched(FLAGGED_SOURCE, module.url);
  flagged.link([module]);
  flagged.instantiate();
  flagged.evaluate();
  return flagged.namespace();
}

export function requireModule(target: Module, filename: string, source: string): void {
  const url = asUrl(filename);
  const isMain = target === process.mainModule;
  const prepare = () =>
    whileLoading(() => prepareGraph(moduleFor(url, () => sourceModule(url, source, isMain))));
  if (isMain) {
    // Only its syntax has shown that the entry is an ES module.
    process.mainModule = undefined;
    delete Module._cache[filename];
    runMainModule(prepare);
    return;
  }
  const module = prepare();
  const from = target.parent?.filename ? `\n  From ${target.parent.filename}` : '';
  refuseCycles(module, from);
  if (module.isAsync) {
    const message = `require() cannot be used on an ESM graph with top-level await. Use import() instead.${from}\n  Requiring ${filename}`;
    throw codedError(Error, 'ERR_REQUIRE_ASYNC_MODULE', message);
  }
  // Out of the cache meanwhile, so that a `require` that leads back here is seen as a cycle.
  const cached = Module._cache[filename];
  delete Module._cache[filename];
  // A failure is thrown by `namespace`.
  module.evaluate().catch(() => {});
  if (cached) Module._cache[filename] = cached;
  const namespace = module.namespace();
  if ('module.exports' in namespace) target.exports = namespace['module.exports'];
  else if ('default' in namespace && !('__esModule' in namespace))
    target.exports = withFlag(module);
  else target.exports = namespace;
}
