// How `require` finds a file: https://nodejs.org/api/modules.html#all-together
import { dirname, resolve } from '../path/posix.ts';
import { FOLDER, findFile, isFolder, kindOf } from './files.ts';
import type { Conditions } from './package-maps.ts';
import { type Package, packageAround, packageIn, splitSpecifier } from './packages.ts';

export interface Search {
  /** The keys are the extensions to try. */
  extensions: object;
  keepLinks: boolean;
  conditions?: Conditions;
}

const maps = () => load<typeof import('./package-maps.ts')>('./package-maps.ts');
const conditionsOf = (search: Search) => search.conditions ?? maps().defaultConditions('require');

// Every start passes here, and a regular expression would have to be compiled first.
const isDots = (segment: string): boolean => segment === '.' || segment === '..';

export const isRelative = (request: string): boolean => isDots(request.split('/', 1)[0]);

export function notFound(message: string, details: object): Error {
  return Object.assign(new Error(message), { code: 'MODULE_NOT_FOUND' }, details);
}

function withExtension(path: string, search: Search): string | undefined {
  for (const extension of Object.keys(search.extensions)) {
    const file = findFile(path + extension, search.keepLinks);
    if (file) return file;
  }
  return undefined;
}

/** A folder's `main`, or its index. */
export function mainOf(folder: string, search: Search): string | undefined {
  const main = packageIn(folder)?.main;
  const path = main && resolve(folder, main);
  const named =
    path &&
    (findFile(path, search.keepLinks) ??
      withExtension(path, search) ??
      withExtension(`${path}/index`, search));
  return named || withExtension(resolve(folder, 'index'), search);
}

function atPath(path: string, request: string, search: Search): string | undefined {
  const kind = kindOf(path);
  const name = request.slice(request.lastIndexOf('/') + 1);
  const namesFolder = name === '' || isDots(name);
  const file =
    !namesFolder && (findFile(path, search.keepLinks, kind) ?? withExtension(path, search));
  if (file) return file;
  if (kind !== FOLDER) return undefined;
  const main = mainOf(path, search);
  const owner = packageIn(path);
  if (main || !owner?.main) return main;
  const message = `Cannot find module '${resolve(path, owner.main)}'. Please verify that the package.json has a valid "main" entry`;
  throw notFound(message, { path: owner.file, requestPath: request });
}

function targetFile(owner: Package, target: string, search: Search): string {
  maps().refuseEncodedSeparators(target);
  const path = resolve(owner.folder, decodeURIComponent(target.replace(/[?#].*/s, '')));
  const file = findFile(path, search.keepLinks);
  if (!file) throw notFound(`Cannot find module '${path}'`, { path: owner.file });
  return file;
}

function exportedFile(owner: Package, subpath: string, search: Search, importer?: string): string {
  const target = maps().exportedTarget(owner, subpath, conditionsOf(search), importer);
  return targetFile(owner, target, search);
}

export function findInFolders(
  request: string,
  folders: readonly string[],
  search: Search,
): string | undefined {
  if (request[0] === '/') return atPath(resolve(request), request, search);
  const bare = splitSpecifier(request);
  for (const folder of folders) {
    if (bare && !isFolder(folder)) continue;
    const owner = bare && packageIn(resolve(folder, bare[0]));
    if (owner?.exports !== undefined) return exportedFile(owner, bare![1], search);
    const file = atPath(resolve(folder, request), request, search);
    if (file) return file;
  }
  return undefined;
}

/**
 * What the importer's own package makes of `#name` or of its own name: a file, a bare specifier
 * to look for in its place, or nothing.
 */
export function findInOwnPackage(
  request: string,
  importer: string,
  search: Search,
): string | undefined {
  const owner = packageAround(dirname(importer));
  if (request[0] === '#' && owner?.imports !== undefined) {
    const target = maps().importedTarget(owner, request, conditionsOf(search), importer);
    return target.startsWith('./') ? targetFile(owner, target, search) : target;
  }
  if (owner?.exports === undefined) return undefined;
  const bare = splitSpecifier(request);
  return bare && bare[0] === owner.name
    ? exportedFile(owner, bare[1], search, importer)
    : undefined;
}
