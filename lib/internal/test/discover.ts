// Which files `bucle test` runs.
import fs from '../../node/fs.ts';
import { invalidArgValue } from '../errors.ts';
import { FOLDER, kindOf, MISSING } from '../modules/files.ts';
import { basename, resolve } from '../path/posix.ts';

const EXTENSION = '.{js,cjs,mjs,ts,cts,mts}';
const USUAL_NAMES = [`**/{test,test-*,*[._-]test}${EXTENSION}`, `**/test/**/*${EXTENSION}`];

function search(patterns: string[], cwd: string): string[] {
  const exclude = (path: string) => basename(path) === 'node_modules';
  const found = fs.globSync(patterns, { cwd, exclude }) as string[];
  return found.map((path) => resolve(cwd, path)).filter((path) => kindOf(path) !== FOLDER);
}

/** Each of `names` is a file, a folder to search or a glob. With none, `cwd` is searched. */
export function findTestFiles(names: string[], cwd: string): string[] {
  const files = (names.length > 0 ? names : ['.']).flatMap((name) => {
    const path = resolve(cwd, name);
    const kind = kindOf(path);
    if (kind === MISSING) {
      const matched = search([name], cwd);
      if (matched.length === 0) throw invalidArgValue('files', name, 'names no test file');
      return matched;
    }
    if (kind !== FOLDER) return [path];
    return search(basename(path) === 'test' ? [`**/*${EXTENSION}`] : USUAL_NAMES, path);
  });
  return [...new Set(files)].sort();
}

/** Part `index` of `total`, counting from 1. */
export function shardOf(files: string[], index: number, total: number): string[] {
  if (!(Number.isInteger(index) && Number.isInteger(total) && index >= 1 && index <= total)) {
    throw invalidArgValue('shard', `${index}/${total}`, 'must be I/N, with I from 1 to N');
  }
  return files.filter((_, at) => at % total === index - 1);
}
