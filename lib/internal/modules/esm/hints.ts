// Adds the likely cause to two errors that come of mixing the two kinds of module.
import type { EsModule } from '../../engine/es-module.ts';
import { commonJsModules } from './commonjs.ts';

const MISSING_GLOBAL = /^(require|module|exports|__filename|__dirname) is not defined$/;
const MISSING_EXPORT = /^The requested module '(.*)' does not provide an export named '(.*)'$/;
const REPLACEMENTS: Record<string, string> = {
  require: 'import',
  module: 'export',
  exports: 'export',
  __filename: 'import.meta.filename',
  __dirname: 'import.meta.dirname',
};

function reword(error: Error, message: string): Error {
  // A new stack would lose the place of the fault, so only its first line changes.
  Reflect.set(
    error,
    'stack',
    error.stack?.replace(error.message, () => message),
  );
  Reflect.set(error, 'message', message);
  return error;
}

export function explainMissingGlobal(error: unknown): unknown {
  const name = error instanceof ReferenceError && MISSING_GLOBAL.exec(error.message)?.[1];
  if (!name) return error;
  return reword(
    error,
    `${error.message} in ES module scope, you can use ${REPLACEMENTS[name]} instead`,
  );
}

/** `error` came from instantiating `modules`. */
export function explainMissingExport(error: unknown, modules: Set<EsModule>): unknown {
  if (!(error instanceof SyntaxError)) return error;
  const [, specifier, name] = MISSING_EXPORT.exec(error.message) ?? [];
  const isCommonJs = modules
    .values()
    .some(({ requests, dependencies }) =>
      requests.some(
        (request, at) => request.specifier === specifier && commonJsModules.has(dependencies![at]),
      ),
    );
  if (!isCommonJs) return error;
  return reword(
    error,
    `Named export '${name}' not found. The requested module '${specifier}' is a CommonJS module, whose source does not show that name. Import its default export, which is all of module.exports.`,
  );
}
