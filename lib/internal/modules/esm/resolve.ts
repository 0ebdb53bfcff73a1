// How `import` finds a URL: https://nodejs.org/api/esm.html#resolution-algorithm
import { codedError } from '../../errors.ts';
import { dirname, resolve } from '../../path/posix.ts';
import { isBuiltin } from '../builtins.ts';
import { FOLDER, findFile, isFolder, keepsLinks, kindOf } from '../files.ts';
import { isRelative, mainOf } from '../find.ts';
import {
  type Conditions,
  exportedTarget,
  importedFrom,
  importedTarget,
  invalidSpecifier,
  refuseEncodedSeparators,
} from '../package-maps.ts';
import { moduleFoldersFrom, packageAround, packageIn, splitSpecifier } from '../packages.ts';
import { joinUrl, pathOfUrl, placeOf, urlOfPath } from '../urls.ts';

const MAIN_SEARCH = { extensions: { '.js': true, '.json': true, '.node': true }, keepLinks: true };

const inFolder = (folder: string, target: string) => joinUrl(target, urlOfPath(`${folder}/`))!;

function notFound(kind: string, name: string, importer?: string): Error {
  const message = `Cannot find ${kind} '${name}'${importedFrom(importer)}`;
  return codedError(Error, 'ERR_MODULE_NOT_FOUND', message);
}

function findPackage(specifier: string, importer: string): [folder: string, subpath: string] {
  const bare = splitSpecifier(specifier);
  if (!bare)
    throw invalidSpecifier(specifier, 'is not a valid package name', importedFrom(importer));
  const [name, subpath] = bare;
  const start = folderOf(importer);
  const own = packageAround(start);
  if (own?.name === name && own.exports !== undefined) return [own.folder, subpath];
  const folder = moduleFoldersFrom(start)
    .map((modules) => `${modules}/${name}`)
    .find(isFolder);
  if (!folder) throw notFound('package', name, importer);
  return [folder, subpath];
}

function resolvePackage(specifier: string, importer: string, conditions: Conditions): string {
  if (isBuiltin(specifier)) return `node:${specifier}`;
  const [folder, subpath] = findPackage(specifier, importer);
  const owner = packageIn(folder);
  if (owner?.exports !== undefined) {
    return inFolder(folder, exportedTarget(owner, subpath, conditions, importer));
  }
  if (subpath !== '.') return inFolder(folder, subpath);
  const main = mainOf(folder, MAIN_SEARCH);
  if (!main) throw notFound('package', resolve(folder, owner?.main ?? 'index.js'), importer);
  return urlOfPath(main);
}

/** An importer that ends in a slash is itself the folder. */
const folderOf = (importer: string) => dirname(`${importer}.`);

function resolveImport(name: string, importer: string, conditions: Conditions): string {
  const owner = packageAround(folderOf(importer));
  const target = importedTarget(owner, name, conditions, importer);
  return target.startsWith('./')
    ? inFolder(owner!.folder, target)
    : resolvePackage(target, owner!.file, conditions);
}

function locate(specifier: string, parent: string, conditions: Conditions): string {
  if (specifier.startsWith('node:') || specifier === parent) return specifier;
  if (isBuiltin(specifier)) return `node:${specifier}`;
  const isPath = specifier[0] === '/' || isRelative(specifier);
  const url = isPath ? joinUrl(specifier, parent) : specifier.includes(':') && joinUrl(specifier);
  if (url) return url;
  if (isPath || !parent.startsWith('file:')) {
    const message = `Failed to resolve module specifier "${specifier}" from "${parent}": Invalid relative URL or base scheme is not hierarchical.`;
    throw codedError(TypeError, 'ERR_UNSUPPORTED_RESOLVE_REQUEST', message);
  }
  const find = specifier[0] === '#' ? resolveImport : resolvePackage;
  return find(specifier, pathOfUrl(parent), conditions);
}

/** The URL of the real file. An error has the URL that was tried, for `import.meta.resolve`. */
function settleFile(url: string, parent: string | undefined): string {
  const [, location, suffix] = /^([^?#]*)(.*)/s.exec(url)!;
  const importer = parent && placeOf(parent);
  refuseEncodedSeparators(location, importer);
  const path = pathOfUrl(location);
  const kind = path.endsWith('/') ? FOLDER : kindOf(path);
  const file = findFile(resolve(path), keepsLinks(parent === undefined), kind);
  if (file) return urlOfPath(file) + suffix;
  if (kind !== FOLDER) throw Object.assign(notFound('module', path, importer), { url });
  const message = `Directory import '${path}' is not supported resolving ES modules${importedFrom(importer)}`;
  throw Object.assign(codedError(Error, 'ERR_UNSUPPORTED_DIR_IMPORT', message), { url });
}

/** With no `parent`, the specifier is the entry's URL. */
export function resolveUrl(specifier: string, parent: string | undefined, conditions: Conditions) {
  const url = locate(specifier, parent ?? specifier, conditions);
  return url.startsWith('file:') ? settleFile(url, parent) : url;
}

/** The package.json of a package that `importer` names, or the nearest one to a path. */
export function packageFileFor(specifier: string, importer: string): string | undefined {
  const isBare = !isRelative(specifier) && !/^(?:\/|file:)/.test(specifier);
  if (isBare) return packageIn(findPackage(specifier, importer)[0])?.file;
  return packageAround(folderOf(pathOfUrl(joinUrl(specifier, urlOfPath(importer))!)))?.file;
}
