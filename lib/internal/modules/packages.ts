// package.json files, and what they say about the files around them.
import { codedError } from '../errors.ts';
import { dirname, extname } from '../path/posix.ts';
import { readTextIfPresent } from './files.ts';

export interface Package {
  folder: string;
  /** The package.json itself. */
  file: string;
  name?: string;
  main?: string;
  type?: 'commonjs' | 'module';
  exports?: unknown;
  imports?: unknown;
}

/** Absent when only the source's syntax can tell. */
export type Format = string | undefined;

const packages = new Map<string, Package>();
const scopes = new Map<string, Package | undefined>();

export function invalidPackage(file: string, reason: string): Error {
  return codedError(
    Error,
    'ERR_INVALID_PACKAGE_CONFIG',
    `Invalid package config ${file}. ${reason}`,
  );
}

function parsePackage(folder: string, file: string, text: string): Package {
  let fields: Record<string, unknown> | null;
  try {
    fields = JSON.parse(text);
  } catch (error) {
    throw invalidPackage(file, (error as Error).message);
  }
  if (typeof fields !== 'object' || fields === null || Array.isArray(fields)) {
    throw invalidPackage(file, 'It must hold an object.');
  }
  const { name, main, type, exports, imports } = Object.setPrototypeOf(fields, null);
  return {
    folder,
    file,
    name: typeof name === 'string' ? name : undefined,
    main: typeof main === 'string' ? main : undefined,
    type: type === 'commonjs' || type === 'module' ? type : undefined,
    exports: exports ?? undefined,
    imports: imports ?? undefined,
  };
}

/** The package whose package.json is directly in `folder`. */
export function packageIn(folder: string): Package | undefined {
  let found = packages.get(folder);
  if (found) return found;
  const file = `${folder === '/' ? '' : folder}/package.json`;
  const text = readTextIfPresent(file);
  if (text === undefined) return undefined;
  found = parsePackage(folder, file, text);
  packages.set(folder, found);
  return found;
}

/** The nearest package at or above `folder`. */
export function packageAround(folder: string): Package | undefined {
  if (scopes.has(folder)) return scopes.get(folder);
  if (folder.endsWith('/node_modules')) return undefined;
  const parent = dirname(folder);
  const found = packageIn(folder) ?? (parent === folder ? undefined : packageAround(parent));
  scopes.set(folder, found);
  return found;
}

/** The `node_modules` folders that code in `folder` searches, nearest first. */
export function moduleFoldersFrom(folder: string): string[] {
  const folders: string[] = [];
  for (let end = folder.length; end > 1; end = folder.lastIndexOf('/', end - 1)) {
    const ancestor = folder.slice(0, end);
    if (!ancestor.endsWith('/node_modules')) folders.push(`${ancestor}/node_modules`);
  }
  folders.push('/node_modules');
  return folders;
}

/** A bare specifier as a package's name and a subpath such as `.` or `./x`. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] | undefined {
  const match = /^((?:@[^/\\%]+\/)?[^./\\%@][^/\\%]*)(\/.*)?$/s.exec(specifier);
  return match ? [match[1], `.${match[2] ?? ''}`] : undefined;
}

const FIXED_FORMATS = new Map([
  ['.cjs', 'commonjs'],
  ['.mjs', 'module'],
  ['.cts', 'commonjs-typescript'],
  ['.mts', 'module-typescript'],
  ['.json', 'json'],
]);

/** The format that a file's extension and package declare. */
export function declaredFormat(file: string, extension = extname(file)): Format {
  if (extension === '.js') return packageAround(dirname(file))?.type;
  if (extension !== '.ts') return FIXED_FORMATS.get(extension);
  const type = declaredFormat(file, '.js');
  return type ? `${type}-typescript` : 'typescript';
}
