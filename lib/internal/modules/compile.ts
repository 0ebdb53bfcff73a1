// From a source to the CommonJS function that it is, unless it is an ES module.
import { compileBody, compileScript, nativeScripts } from '../engine/scripts.ts';
import type { Format } from './packages.ts';

export const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];
export const WRAPPER = [`(function (${PARAMETERS.join(', ')}) { `, '\n});'];

/** A source with its types stripped, if it has any, and the format that it then has. */
export function toJavaScript(source: string, name: string, format: Format): [string, Format] {
  if (!format?.endsWith('typescript')) return [source, format];
  const { stripFileTypes } = load<typeof import('./typescript.ts')>('./typescript.ts');
  return [stripFileTypes(source, name), format === 'typescript' ? undefined : format.split('-')[0]];
}

/** What `compile` makes of the source, or its JavaScript if it turns out to be an ES module. */
export function compileOrDefer<Code>(
  text: string,
  name: string,
  declared: Format,
  compile: (source: string) => Code,
): Code | string {
  const [source, format] = toJavaScript(text, name, declared);
  if (format === 'module') return source;
  try {
    return compile(source);
  } catch (error) {
    const { needsModule } = load<typeof import('./detect.ts')>('./detect.ts');
    if (format === undefined && needsModule(source, error)) return source;
    throw error;
  }
}

export function compileCommonJs(
  text: string,
  filename: string,
  declared: Format,
  wrap: (source: string) => string,
): Callback | string {
  return compileOrDefer(text, filename, declared, (source) =>
    wrap('') === WRAPPER.join('')
      ? compileBody(source, filename, PARAMETERS)
      : (nativeScripts.runScript(compileScript(wrap(source), [filename])) as Callback),
  );
}
