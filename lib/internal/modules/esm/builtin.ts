// Built-ins as ES modules.
import { loadPublic } from '../../../boot.ts';
import { EsModule } from '../../engine/es-module.ts';

interface Facade {
  exports: Record<string, unknown>;
  filled: string[];
  /** Getters, most of which load another module. Each waits until an importer could see it. */
  deferred: Set<string>;
}

const facades = new Map<EsModule, Facade>();
/** `* as`, `* from`, or what could hide one of those or a name: a comment or an escape. */
const MAY_SEE_ALL = /\*\s*(?:as\b|from\b|\/[*/])|\\u/;

function fill(module: EsModule, { exports, filled }: Facade): void {
  for (const name of filled) module.setExport(name, exports[name]);
}

export function builtinModule(url: string): EsModule {
  const exports = loadPublic(url) as Facade['exports'];
  const facade: Facade = { exports, filled: [], deferred: new Set() };
  const names = Object.keys(exports).filter((name) => name !== 'default');
  for (const name of names) {
    if (Object.getOwnPropertyDescriptor(exports, name)!.get) facade.deferred.add(name);
    else facade.filled.push(name);
  }
  const module = EsModule.synthetic(url, ['default', ...names], () => {
    module.setExport('default', exports);
    fill(module, facade);
  });
  module.instantiate();
  module.evaluate();
  facades.set(module, facade);
  return module;
}

/** Fills the exports of a built-in that the importer's `source` can reach, or else all of them. */
export function revealExports(module: EsModule, source?: string): void {
  const facade = facades.get(module);
  if (!facade?.deferred.size) return;
  const all = source === undefined || MAY_SEE_ALL.test(source);
  for (const name of facade.deferred) {
    if (!all && !source.includes(name)) continue;
    module.setExport(name, facade.exports[name]);
    facade.deferred.delete(name);
    facade.filled.push(name);
  }
}

export function syncBuiltinESMExports(): void {
  for (const [module, facade] of facades) fill(module, facade);
}
