// The `exports` and `imports` of a package: https://nodejs.org/api/packages.html
import { type CodedError, codedError } from '../errors.ts';
import { optionValues } from '../launch.ts';
import { invalidPackage, type Package } from './packages.ts';

export type Conditions = readonly string[];

interface Lookup {
  field: 'exports' | 'imports';
  owner: Package;
  request: string;
  conditions: Conditions;
  /** The end of an error's message, which names the importer. */
  from: string;
}

const FORBIDDEN_SEGMENT = /(?:^|[\\/])(?:\.\.?|node_modules)(?:[\\/]|$)/i;
const defaults: Record<string, Conditions> = {};

export function defaultConditions(kind: 'import' | 'require'): Conditions {
  defaults[kind] ??= ['node', kind, 'module-sync', 'node-addons', ...optionValues('--conditions')];
  return defaults[kind];
}

export const importedFrom = (importer?: string): string =>
  importer ? ` imported from ${importer}` : '';

export function invalidSpecifier(specifier: string, reason: string, from: string): CodedError {
  const message = `Invalid module "${specifier}" ${reason}${from}`;
  return codedError(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', message);
}

export function refuseEncodedSeparators(path: string, importer?: string): void {
  if (!/%2f|%5c/i.test(path)) return;
  throw invalidSpecifier(
    path,
    'must not include encoded "/" or "\\" characters',
    importedFrom(importer),
  );
}

function leavesPackage(path: string): boolean {
  const decoded = path.replace(/%([0-7][\da-f])/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return FORBIDDEN_SEGMENT.test(decoded);
}

function invalidTarget({ field, owner, from }: Lookup, key: string, target: unknown): CodedError {
  const shown = JSON.stringify(target);
  const subject =
    key === '.' ? `main target ${shown} defined` : `target ${shown} defined for '${key}'`;
  const lacksDot = field === 'exports' && typeof target === 'string' && /^(?!\.\/)./.test(target);
  const hint = lacksDot ? '; targets must start with "./"' : '';
  const message = `Invalid "${field}" ${subject} in the package config ${owner.file}${from}${hint}`;
  return codedError(Error, 'ERR_INVALID_PACKAGE_TARGET', message);
}

function fillTarget(lookup: Lookup, key: string, target: string, star?: string): string {
  const local = target.startsWith('./');
  const valid = local
    ? !leavesPackage(target.slice(2))
    : lookup.field === 'imports' && !/^(?:\.\.\/|\/|[a-z][a-z\d+.-]*:)/i.test(target);
  if (!valid) throw invalidTarget(lookup, key, target);
  if (star === undefined) return target;
  if (local && leavesPackage(star)) {
    const reason = `request is not a valid match in pattern "${key}" for the "${lookup.field}" resolution of ${lookup.owner.file}`;
    throw invalidSpecifier(lookup.request, reason, lookup.from);
  }
  return target.replaceAll('*', () => star);
}

/** `null` means that the package withholds the path, and `undefined` that no condition fits. */
type Choice = string | null | undefined;

function chooseFallback(lookup: Lookup, key: string, targets: unknown[], star?: string): Choice {
  let outcome: CodedError | null | undefined = targets.length === 0 ? null : undefined;
  for (const target of targets) {
    try {
      const choice = choose(lookup, key, target, star);
      if (choice) return choice;
      if (choice === null) outcome = null;
    } catch (error) {
      outcome = error as CodedError;
      if (outcome.code !== 'ERR_INVALID_PACKAGE_TARGET') throw error;
    }
  }
  if (outcome) throw outcome;
  return outcome;
}

function choose(lookup: Lookup, key: string, target: unknown, star?: string): Choice {
  if (typeof target === 'string') return fillTarget(lookup, key, target, star);
  if (typeof target !== 'object') throw invalidTarget(lookup, key, target);
  if (target === null) return null;
  if (Array.isArray(target)) return chooseFallback(lookup, key, target, star);
  for (const [condition, branch] of Object.entries(target)) {
    if (/^(?:0|[1-9]\d*)$/.test(condition)) {
      throw invalidPackage(lookup.owner.file, '"exports" cannot contain numeric property keys.');
    }
    if (condition !== 'default' && !lookup.conditions.includes(condition)) continue;
    const choice = choose(lookup, key, branch, star);
    if (choice !== undefined) return choice;
  }
  return undefined;
}

/** An exact key wins, then the pattern with the longest prefix, then the longest pattern. */
function match(lookup: Lookup, map: Record<string, unknown>): Choice {
  const { request } = lookup;
  if (Object.hasOwn(map, request) && !request.includes('*') && !request.endsWith('/')) {
    return choose(lookup, request, map[request]);
  }
  let best = '';
  let bestStar = -1;
  for (const key of Object.keys(map)) {
    const star = key.indexOf('*');
    if (star < 0 || star !== key.lastIndexOf('*') || request.length < key.length) continue;
    if (!request.startsWith(key.slice(0, star)) || !request.endsWith(key.slice(star + 1))) continue;
    if (star > bestStar || (star === bestStar && key.length > best.length)) {
      best = key;
      bestStar = star;
    }
  }
  if (best === '') return undefined;
  const matched = request.slice(bestStar, request.length - (best.length - bestStar - 1));
  return choose(lookup, best, map[best], matched);
}

const subpathMaps = new WeakMap<Package, Record<string, unknown>>();

/** `exports` with its shorthand for the main entry spelled out. */
function subpathMap(owner: Package): Record<string, unknown> {
  let map = subpathMaps.get(owner);
  if (map) return map;
  const { exports } = owner;
  const keys = Object.keys(exports as object);
  const subpaths = keys.filter((key) => key[0] === '.').length;
  if (subpaths > 0 && subpaths < keys.length) {
    throw invalidPackage(
      owner.file,
      'The keys of "exports" must be all subpaths or all conditions.',
    );
  }
  const isMain = typeof exports === 'string' || subpaths < keys.length;
  map = isMain ? { '.': exports } : (exports as Record<string, unknown>);
  subpathMaps.set(owner, map);
  return map;
}

/** The URL, relative to the package's folder, that it exports as `subpath`. */
export function exportedTarget(
  owner: Package,
  subpath: string,
  conditions: Conditions,
  importer?: string,
): string {
  const from = importedFrom(importer);
  const lookup: Lookup = { field: 'exports', owner, request: subpath, conditions, from };
  const target = match(lookup, subpathMap(owner));
  if (target) return target;
  const fault =
    subpath === '.'
      ? 'No "exports" main defined'
      : `Package subpath '${subpath}' is not defined by "exports"`;
  throw codedError(Error, 'ERR_PACKAGE_PATH_NOT_EXPORTED', `${fault} in ${owner.file}${from}`);
}

/** What `#name` stands for: a URL relative to the package's folder, or a bare specifier. */
export function importedTarget(
  owner: Package | undefined,
  name: string,
  conditions: Conditions,
  importer?: string,
): string {
  const from = importedFrom(importer);
  if (name === '#' || name.endsWith('/')) {
    throw invalidSpecifier(name, 'is not a valid internal imports specifier name', from);
  }
  const map = Object(owner?.imports);
  const target = owner && match({ field: 'imports', owner, request: name, conditions, from }, map);
  if (target) return target;
  const place = owner ? ` in package ${owner.file}` : '';
  const message = `Package import specifier "${name}" is not defined${place}${from}`;
  throw codedError(TypeError, 'ERR_PACKAGE_IMPORT_NOT_DEFINED', message);
}
