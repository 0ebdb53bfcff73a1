// Classic scripts and function bodies, for any host.
import type { ThrowSite } from '../process/uncaught.ts';
import { sourceTools, whileLoading } from './sources.ts';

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
    cache: ArrayBufferView | undefined,
    context: object | undefined,
    scopes: readonly object[],
  ): Compiled<Callback>;
  cacheOfScript(script: ScriptHandle): Uint8Array;
  cacheOfFunction(compiled: Callback): Uint8Array;
  siteOfError(error: unknown): ThrowSite | undefined;
}>('scripts');

/** Compiles one of the program's own scripts. `nativeScripts.runScript` runs it. */
export function compileScript(source: string, origin: Origin): ScriptHandle {
  return whileLoading(
    () => nativeScripts.compileScript(sourceTools.rewrite(source, origin[0], 'script'), origin)[0],
  );
}
