// A program with no file: `--eval`, `--print`, standard input or a worker's source.
import { loadPublic } from '../../boot.ts';
import { console } from '../console/global.ts';
import { compileScript, nativeScripts } from '../engine/scripts.ts';
import { defineLazy } from '../lazy.ts';
import { process } from '../process/object.ts';
import { builtinNames } from './builtins.ts';
import { moduleInCurrentFolder, requireFor } from './commonjs.ts';

/** One-liners use built-ins such as `fs` without requiring them. */
function exposeBuiltins(): void {
  for (const name of builtinNames()) {
    if (/^_|[/:]/.test(name) || name in globalThis) continue;
    defineLazy(globalThis, { [name]: () => loadPublic(name) }, false);
  }
}

export function evaluate(source: string, name: string, print: boolean): void {
  if (name === '[eval]') exposeBuiltins();
  const module = moduleInCurrentFolder(name);
  const script = compileScript(source, [name, 0, 0, module.filename!]);
  Object.assign(globalThis, {
    module,
    exports: module.exports,
    require: requireFor(module),
    __filename: name,
    __dirname: '.',
  });
  const value = nativeScripts.runScript(script);
  if (print) process.on('exit', () => console.log(value));
}
