import { nativeScripts } from '../internal/engine/scripts.ts';
import { invalidArgType, invalidArgValue, unsupported } from '../internal/errors.ts';
import { validateArray, validateObject, validateString } from '../internal/validate.ts';
import {
  type CompileOptions,
  cacheReport,
  markingErrors,
  originOf,
  USE_MAIN_CONTEXT_DEFAULT_LOADER,
} from '../internal/vm/compile.ts';
import { contextOf, createContext, DONT_CONTEXTIFY, isContext } from '../internal/vm/context.ts';
import { type RunOptions, Script } from '../internal/vm/script.ts';

type Options = (CompileOptions & RunOptions) | string | undefined;
type FunctionOptions = CompileOptions & { parsingContext?: object; contextExtensions?: object[] };

const forRun = (options: Options) => (typeof options === 'string' ? undefined : options);

function compileFunction(code: string, params: string[] = [], options: FunctionOptions = {}) {
  validateString(code, 'code');
  validateArray(params, 'params');
  for (const [at, name] of params.entries()) validateString(name, `params[${at}]`);
  validateObject(options, 'options');
  const origin = originOf(options, '', () => compiled);
  const { parsingContext, contextExtensions: scopes = [], cachedData } = options;
  if (
    parsingContext !== undefined &&
    !(parsingContext && typeof parsingContext === 'object' && isContext(parsingContext))
  ) {
    throw invalidArgType('options.parsingContext', 'Context', parsingContext);
  }
  validateArray(scopes, 'options.contextExtensions');
  for (const [at, scope] of scopes.entries())
    validateObject(scope, `options.contextExtensions[${at}]`);
  const global = parsingContext && contextOf(parsingContext, 'options.parsingContext').global;
  const result = markingErrors(() =>
    nativeScripts.compileFunction(
      code,
      origin,
      params,
      cachedData,
      global,
      scopes,
      options.produceCachedData,
    ),
  );
  // The engine declines these without an error of its own.
  if (!result)
    throw invalidArgValue(
      'params',
      params,
      'must be identifiers, and no context extension a proxy',
    );
  const [compiled, , rejected, cache]: [Callback, unknown, boolean, Uint8Array?] = result;
  return Object.assign(
    compiled,
    cacheReport(options, rejected, () => cache!),
  );
}

export default {
  Script,
  createContext,
  createScript: (code: unknown, options?: Options) => new Script(code, options),
  runInContext(code: unknown, contextifiedObject: object, options?: Options): unknown {
    contextOf(contextifiedObject, 'contextifiedObject');
    return new Script(code, options).runInContext(contextifiedObject, forRun(options));
  },
  runInNewContext: (code: unknown, contextObject?: object, options?: Options) =>
    new Script(code, options).runInNewContext(contextObject, forRun(options)),
  runInThisContext: (code: unknown, options?: Options) =>
    new Script(code, options).runInThisContext(forRun(options)),
  isContext,
  compileFunction,
  measureMemory: () => Promise.reject(unsupported('vm.measureMemory')),
  constants: Object.freeze({ __proto__: null, USE_MAIN_CONTEXT_DEFAULT_LOADER, DONT_CONTEXTIFY }),
};
