// Runs a thread's program: the one that the command line names, or a worker's.
import { handleImports, type Importer } from '../engine/scripts.ts';
import { whileLoading } from '../engine/sources.ts';
import { hasOption, launch, option, optionValues } from '../launch.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/object.ts';
import { Module } from './commonjs.ts';
import { readStandardInput } from './files.ts';
import { declaredFormat } from './packages.ts';

/** Code from `vm` has a symbol for its referrer, and its own answer to `import()`. */
export const customImporters = new WeakMap<symbol, Importer>();

const importDynamically: Importer = (specifier, referrer, attributes) =>
  typeof referrer === 'symbol'
    ? customImporters.get(referrer)!(specifier, referrer, attributes)
    : load<typeof import('./esm/loader.ts')>('./esm/loader.ts').importModule(
        specifier,
        referrer,
        attributes,
      );

function prepareThread(): void {
  handleImports(importDynamically);
  if (hasOption('--enable-source-maps')) (process.setSourceMapsEnabled as Callback)(true);
  const requests = optionValues('--require');
  if (requests.length > 0) Module._preloadModules(requests);
}

const isDeclaredModule = (file: string) =>
  (declaredFormat(file) ?? declaredFormat(file, '.js'))?.startsWith('module');

/** The entry's URL, if it must go through the ES module loader. */
function moduleUrlOf(entry: string): string | undefined {
  if (entry.startsWith('data:')) return entry;
  const file = Module._findPath(resolve(entry), null, true);
  const isModule = hasOption('--import') || (file && isDeclaredModule(file));
  return isModule
    ? load<typeof import('./urls.ts')>('./urls.ts').urlOfPath(file || resolve(entry))
    : undefined;
}

Module.runMain = (entry = process.argv[1]) => {
  const url = whileLoading(() => moduleUrlOf(entry));
  if (url === undefined) Module._load(resolve(entry), null, true);
  else load<typeof import('./esm/main.ts')>('./esm/main.ts').runMainUrl(url);
};

/** Runs an absolute path, or a `data:` URL, as this thread's entry. */
export function runFile(entry: string): void {
  prepareThread();
  Module.runMain(entry);
}

/** Runs source text as this thread's entry. `name` is such as `[eval]` or `[worker eval]`. */
export function runSource(source: string, name: string, print = false): void {
  prepareThread();
  load<typeof import('./evaluate.ts')>('./evaluate.ts').evaluate(source, name, print);
}

export function runEntry(): void {
  const [file = '-'] = launch().args;
  const code = option('--eval') ?? (option('--print') || undefined);
  if (option('command') === 'test') {
    handleImports(importDynamically);
    load<typeof import('../test/runner.ts')>('../test/runner.ts').runTestCommand();
  } else if (code !== undefined) runSource(code, '[eval]', hasOption('--print'));
  else if (file === '-') runSource(readStandardInput(), '[stdin]', hasOption('--print'));
  else {
    process.argv[1] = resolve(file);
    runFile(process.argv[1]);
  }
}
