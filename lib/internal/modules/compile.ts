// From a CommonJS source to its function.
import { compileScript, nativeScripts } from '../engine/scripts.ts';
import { sourceTools } from '../engine/sources.ts';
import type { Format } from './packages.ts';

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];
export const WRAPPER = [`(function (${PARAMETERS.join(', ')}) { `, '\n});'];

/** The module's function, or its JavaScript if it turns out to be an ES module. */
export function compileCommonJs(
  source: string,
  filename: string,
  _format: Format,
  wrap: (source: string) => string,
): Callback | string {
  if (wrap('') !== WRAPPER.join('')) {
    return nativeScripts.runScript(compileScript(wrap(source), [filename])) as Callback;
  }
  const body = sourceTools.rewrite(source, filename, 'commonjs');
  return nativeScripts.compileFunction(body, [filename], PARAMETERS, undefined, undefined, [])[0];
}
