// Classic scripts and function bodies, for any host.
import type { ThrowSite } from '../process/uncaught.ts';
import { sourceMapUrls, sourceTools, whileLoading } from './sources.ts';

export type ScriptHandle = Handle<'Script'>;
/** `import()` in the code gets `referrer`, or the name if there is none. */
export type Origin = [name: string, line?: number, column?: number, referrer?: string | symbol];
type Compiled<Code> = [code: Code, sourceMapUrl: string | undefined, cacheRejected: boolean];

/** A `context` is any object that was made in it. */
export const nativeScripts = binding<{
  compileScript(source: string, origin: Origin, cache?: ArrayBufferView): Compiled<ScriptHandle>;
  runScript(script: ScriptHandle, context?: object): unknown;
  compileFunction(
    body: string,
    origin: Origin,
    parameters: readonly string[],
    cache?: ArrayBufferView,
    context?: object,
    scopes?: readonly object[],
    makeCache?: boolean,
  ): [...Compiled<Callback>, cache?: Uint8Array];
  cacheOfScript(script: ScriptHandle): Uint8Array;
  siteOfError(error: unknown): ThrowSite | undefined;
}>('scripts');

export type Attributes = Record<string, string>;
export type Importer = (
  specifier: string,
  referrer: string | symbol | undefined,
  attributes: Attributes,
) => Promise<unknown>;

/** Says who answers `import()`. A snapshot cannot hold this link, so a host makes it at start. */
export const { handleImports } = binding<{ handleImports(importer: Importer): void }>('imports');

function noteSourceMap<Code>(
  name: string,
  [code, sourceMapUrl]: [...Compiled<Code>, unknown?],
): Code {
  if (sourceMapUrl) sourceMapUrls.set(name, sourceMapUrl);
  return code;
}

/** Compiles one of the program's own scripts. `nativeScripts.runScript` runs it. */
export function compileScript(source: string, origin: Origin): ScriptHandle {
  return whileLoading(() => {
    const text = sourceTools.rewrite(source, origin, 'script');
    return noteSourceMap(origin[0], nativeScripts.compileScript(text, origin));
  });
}

/**
 * Where Node's modules run, if not among this thread's own globals: in the context that made
 * `home`, and with the members of `scopes` as further globals.
 */
export const moduleWorld: { home?: object; scopes?: object[] } = {};

/** Compiles one of the program's own files as the body of a function. */
export function compileBody(source: string, name: string, parameters: string[]): Callback {
  const text = sourceTools.rewrite(source, [name], 'commonjs');
  const { home, scopes } = moduleWorld;
  const body = nativeScripts.compileFunction(text, [name], parameters, undefined, home, scopes);
  return noteSourceMap(name, body);
}
