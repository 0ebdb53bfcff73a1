// Whether a source of no declared kind is an ES module: it is if only a module's syntax fits it.
import { EsModule } from '../engine/es-module.ts';
import { nativeScripts } from '../engine/scripts.ts';
import { PARAMETERS } from './compile.ts';

const MODULE_ONLY = /^Cannot use .* outside a module|^Unexpected token 'export'/;

export function isValidModule(source: string): boolean {
  try {
    EsModule.unwatched(source, 'detect');
    return true;
  } catch {
    return false;
  }
}

/** `error` is what compiling `source` as CommonJS threw. */
export function needsModule(source: string, error: unknown): boolean {
  return error instanceof SyntaxError && (MODULE_ONLY.test(error.message) || isValidModule(source));
}

export function detectFormat(source: string): 'commonjs' | 'module' {
  try {
    nativeScripts.compileFunction(source, ['detect'], PARAMETERS);
    return 'commonjs';
  } catch (error) {
    return needsModule(source, error) ? 'module' : 'commonjs';
  }
}
