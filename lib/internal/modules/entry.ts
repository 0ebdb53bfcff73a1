// Runs a thread's program: the one that the command line names, or a worker's.
import { hasOption, launch, option, optionValues } from '../launch.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/object.ts';
import { Module } from './commonjs.ts';
import { readStandardInput } from './files.ts';

function preload(): void {
  const requests = optionValues('--require');
  if (requests.length > 0) Module._preloadModules(requests);
}

/** Runs an absolute path, or a `data:` URL, as this thread's entry. */
export function runFile(file: string): void {
  preload();
  Module._load(file, null, true);
}

/** Runs source text as this thread's entry. `name` is such as `[eval]` or `[worker eval]`. */
export function runSource(source: string, name: string, print = false): void {
  preload();
  load<typeof import('./evaluate.ts')>('./evaluate.ts').evaluate(source, name, print);
}

export function runEntry(): void {
  const [file = '-'] = launch().args;
  const code = option('--eval') ?? (option('--print') || undefined);
  if (code !== undefined) runSource(code, '[eval]', hasOption('--print'));
  else if (file === '-') runSource(readStandardInput(), '[stdin]', hasOption('--print'));
  else {
    process.argv[1] = resolve(file);
    runFile(process.argv[1]);
  }
}
