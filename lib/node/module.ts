import { invalidArgValue, unsupported } from '../internal/errors.ts';
import { defineLazy } from '../internal/lazy.ts';
import { builtinNames, isBuiltin } from '../internal/modules/builtins.ts';
import { Module, moduleAt, requireFor } from '../internal/modules/commonjs.ts';
import { asUrl, pathOfUrl, placeOf } from '../internal/modules/urls.ts';
import {
  getSourceMapsSupport,
  isMapped,
  setSourceMapsSupport,
} from '../internal/source-maps/stacks.ts';
import { validateObject, validateOneOf, validateString } from '../internal/validate.ts';

type Location = string | { href: string };

const compileCacheStatus = Object.freeze({
  FAILED: 0,
  ENABLED: 1,
  ALREADY_ENABLED: 2,
  DISABLED: 3,
});

function pathOf(location: Location, name: string): string {
  const text = typeof location === 'object' ? location?.href : location;
  if (typeof text === 'string' && text[0] === '/') return text;
  if (typeof text === 'string' && text.startsWith('file:')) return pathOfUrl(text);
  throw invalidArgValue(
    name,
    location,
    'must be a file URL object, file URL string, or absolute path string',
  );
}

function createRequire(filename: Location) {
  const path = pathOf(filename, 'filename');
  return requireFor(moduleAt(path.endsWith('/') ? `${path}noop.js` : path));
}

function findPackageJSON(specifier: Location, base: Location = 'file:///'): string | undefined {
  const { packageFileFor } = load<typeof import('../internal/modules/esm/resolve.ts')>(
    '../internal/modules/esm/resolve.ts',
  );
  return packageFileFor(`${specifier}`, pathOf(base, 'base'));
}

function findSourceMap(path: string) {
  const name = [path, asUrl(path), placeOf(path)].find(isMapped);
  if (name === undefined) return undefined;
  return load<typeof import('../internal/source-maps/lookup.ts')>(
    '../internal/source-maps/lookup.ts',
  ).sourceMapOf(name);
}

function stripTypeScriptTypes(code: string, options: { mode?: string; sourceUrl?: string } = {}) {
  validateString(code, 'code');
  validateObject(options, 'options');
  const { mode = 'strip', sourceUrl = '' } = options;
  validateOneOf(mode, 'options.mode', ['strip']);
  validateString(sourceUrl, 'options.sourceUrl');
  const { stripTypes } = load<typeof import('../internal/modules/typescript.ts')>(
    '../internal/modules/typescript.ts',
  );
  return stripTypes(code, sourceUrl) + (sourceUrl && `\n\n//# sourceURL=${sourceUrl}`);
}

defineLazy(Module, {
  SourceMap: () =>
    load<typeof import('../internal/source-maps/source-map.ts')>(
      '../internal/source-maps/source-map.ts',
    ).SourceMap,
  registerHooks: () =>
    load<typeof import('../internal/modules/hooks.ts')>('../internal/modules/hooks.ts')
      .registerHooks,
  syncBuiltinESMExports: () =>
    load<typeof import('../internal/modules/esm/builtin.ts')>('../internal/modules/esm/builtin.ts')
      .syncBuiltinESMExports,
});
Object.defineProperty(Module, 'globalPaths', { enumerable: true });

export default Object.assign(Module, {
  Module,
  builtinModules: Object.freeze(builtinNames()),
  isBuiltin,
  createRequire,
  findPackageJSON,
  findSourceMap,
  getSourceMapsSupport,
  setSourceMapsSupport,
  stripTypeScriptTypes,
  register(): never {
    throw unsupported('module.register; use module.registerHooks');
  },
  // There is no cache of compiled programs, which these report in the way that Node's do.
  constants: Object.freeze({ compileCacheStatus }),
  enableCompileCache: () => ({ status: compileCacheStatus.DISABLED }),
  getCompileCacheDir: (): undefined => undefined,
  flushCompileCache(): void {},
});
