// A program with no file: `--eval`, `--print`, standard input or a worker's source.
import { loadPublic } from '../../boot.ts';
import { console } from '../console/global.ts';
import { compileScript, nativeScripts, type Origin, type ScriptHandle } from '../engine/scripts.ts';
import { whileLoading } from '../engine/sources.ts';
import { type CodedError, codedError } from '../errors.ts';
import { hasOption, option } from '../launch.ts';
import { defineLazy } from '../lazy.ts';
import { process } from '../process/object.ts';
import { builtinNames } from './builtins.ts';
import { type Module, moduleInCurrentFolder, requireFor } from './commonjs.ts';
import { compileOrDefer } from './compile.ts';
import type { Format } from './packages.ts';

/** One-liners use built-ins such as `fs` without requiring them. */
function exposeBuiltins(): void {
  for (const name of builtinNames()) {
    if (/^_|[/:]/.test(name) || name in globalThis) continue;
    defineLazy(globalThis, { [name]: () => loadPublic(name) }, false);
  }
}

/** In a one-liner that is a script, a bare `crypto` is Node's module, which holds the web's too. */
function exposeNodeCrypto(source: string): void {
  if (/(?<![\w$.])crypto\./.test(source)) Reflect.set(globalThis, 'crypto', loadPublic('crypto'));
}

const detect = () => load<typeof import('./detect.ts')>('./detect.ts');
const main = () => load<typeof import('./esm/main.ts')>('./esm/main.ts');

/** A script, or the JavaScript of an ES module. */
type Program = ScriptHandle | string;

function compile(text: string, origin: Origin, declared: Format): Program {
  return compileOrDefer(text, origin[0], declared, (source) => compileScript(source, origin));
}

/** Source of no declared type is TypeScript only if it is not JavaScript. */
function compileUndeclared(source: string, origin: Origin): Program {
  try {
    const program = compile(source, origin, undefined);
    if (typeof program !== 'string' || detect().isValidModule(program)) return program;
  } catch {
    // If it is not TypeScript either, this error is raised again below.
  }
  try {
    return compile(source, origin, 'typescript');
  } catch (error) {
    if ((error as CodedError).code === 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX') throw error;
    return compile(source, origin, undefined);
  }
}

function runAsModule(source: string, print: boolean): void {
  if (print)
    throw codedError(Error, 'ERR_EVAL_ESM_CANNOT_PRINT', '--print cannot be used with ESM input');
  const loader = load<typeof import('./esm/loader.ts')>('./esm/loader.ts');
  const url = `${loader.currentFolderUrl()}[eval1]`;
  main().runMainModule(() =>
    whileLoading(() => loader.prepareGraph(loader.sourceModule(url, source, true))),
  );
}

function runAsScript(script: ScriptHandle, module: Module, print: boolean): undefined {
  Object.assign(globalThis, {
    module,
    exports: module.exports,
    require: requireFor(module),
    __filename: module.id,
    __dirname: '.',
  });
  const value = nativeScripts.runScript(script);
  if (print) process.on('exit', () => console.log(value));
}

export function evaluate(source: string, name: string, print: boolean): void {
  if (name === '[eval]') exposeBuiltins();
  const module = moduleInCurrentFolder(name);
  const origin: Origin = [name, 0, 0, module.filename!];
  const type = option('--input-type');
  const program = whileLoading(() =>
    type === undefined ? compileUndeclared(source, origin) : compile(source, origin, type),
  );
  if (name === '[eval]' && typeof program !== 'string') exposeNodeCrypto(source);
  if (typeof program === 'string') runAsModule(program, print);
  else if (hasOption('--import')) main().runMainModule(() => runAsScript(program, module, print));
  else runAsScript(program, module, print);
}
