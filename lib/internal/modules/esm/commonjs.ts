// CommonJS and JSON files as ES modules.
import { EsModule } from '../../engine/es-module.ts';
import { Module, moduleAt, sourcesRead } from '../commonjs.ts';
import { parseJson, readText } from '../files.ts';
import { placeOf } from '../urls.ts';

interface Lexer {
  parse(source: string): { exports: string[]; reexports: string[] };
}

export const commonJsModules = new WeakSet<EsModule>();
const namesByFile = new Map<string, Set<string>>();

/** Whatever the scan misses is still on the default export, and a real fault shows when it runs. */
function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** The names that a scan of the source finds, with those of the files that it passes on. */
function exportNames(file: string, source?: string): Set<string> {
  let names = namesByFile.get(file);
  if (names) return names;
  const found = orNothing(() => load<Lexer>('cjs-module-lexer').parse(source ?? readText(file)));
  names = new Set(found?.exports);
  namesByFile.set(file, names);
  for (const request of found?.reexports ?? []) {
    const target = orNothing(() => Module._resolveFilename(request, moduleAt(file)));
    if (target?.[0] !== '/' || /\.(?:json|node)$/.test(target)) continue;
    for (const name of exportNames(target)) names.add(name);
  }
  return names;
}

export function commonJsModule(url: string, source: string | undefined, isMain: boolean): EsModule {
  const file = placeOf(url);
  const names = exportNames(file, source);
  const wrapper = EsModule.synthetic(url, [...names, 'default', 'module.exports'], (module) => {
    if (source !== undefined && !Module._cache[file]) sourcesRead.set(file, [source, 'commonjs']);
    const exports = (Module._cache[file]?.exports ??
      Module._load(file, undefined, isMain)) as Record<string, unknown>;
    for (const name of names) {
      if (!Object.hasOwn(Object(exports), name)) continue;
      module.setExport(
        name,
        orNothing(() => exports[name]),
      );
    }
    module.setExport('default', exports);
    module.setExport('module.exports', exports);
  });
  commonJsModules.add(wrapper);
  return wrapper;
}

/** `import` and `require` share one value for a file. */
export function jsonModule(url: string, source: string): EsModule {
  const file = placeOf(url);
  if (!/^file:[^?#]*$/.test(url)) return EsModule.ofValue(url, parseJson(source, file));
  Module._cache[file] ??= Object.assign(moduleAt(file), {
    exports: parseJson(source, file),
    loaded: true,
  });
  return EsModule.ofValue(url, Module._cache[file].exports);
}
