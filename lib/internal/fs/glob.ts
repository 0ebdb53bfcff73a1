// `glob`. minimatch parses a pattern into one part for each level, and this walks only the folders
// that those parts can reach.
import { GLOBSTAR, Minimatch } from 'minimatch';
import path from '../../node/path.ts';
import { invalidArgType } from '../errors.ts';
import { validateBoolean, validateObject, validateString } from '../validate.ts';
import { type Options, toPath } from './arguments.ts';
import { lstat } from './attributes.ts';
import { Dirent, leadsToFolder, listDirents, typeOf } from './listing.ts';
import { realpathNative } from './names.ts';
import { runAsPromise, type Steps, step, type Task } from './task.ts';

type Part = Minimatch['set'][number][number];

export const compileGlob = (pattern: string, options = {}) =>
  new Minimatch(pattern, {
    nonegate: true,
    nocomment: true,
    optimizationLevel: 2,
    windowsPathsNoEscape: true,
    ...options,
  });

/** What cannot be read does not match. */
function* orNothing<T>(task: Task<T>): Steps<T | undefined> {
  try {
    return yield* step(task);
  } catch {
    return undefined;
  }
}

/** A name that matches `parts` up to `index`. `links` are the real folders that `**` has entered. */
interface Place {
  name: string;
  dirent: Dirent | undefined;
  parts: Part[];
  index: number;
  links: readonly string[];
}

function toPatterns(value: unknown, name: string): string[] {
  if (!Array.isArray(value)) validateString(value, name);
  const patterns = [value].flat();
  for (const [index, pattern] of patterns.entries()) validateString(pattern, `${name}[${index}]`);
  return patterns;
}

class Search {
  readonly #cwd: string;
  readonly #withTypes: boolean;
  readonly #followLinks: boolean;
  readonly #excludes: (name: string, dirent: Dirent) => unknown;
  readonly #places: Place[] = [];
  readonly #visited = new Map<Part[], Set<string>>();
  readonly #reported = new Set<string>();
  readonly #listings = new Map<string, Dirent[]>();

  constructor(pattern: unknown, options: unknown = {}) {
    validateObject(options, 'options');
    const { cwd = '.', exclude, withFileTypes, followSymlinks = false } = options as Options;
    validateBoolean(followSymlinks, 'options.followSymlinks');
    this.#cwd = `${toPath(cwd ?? '.', 'options.cwd')}`;
    this.#withTypes = Boolean(withFileTypes);
    this.#followLinks = followSymlinks;
    this.#excludes = this.#exclusion(exclude ?? []);
    for (const parts of toPatterns(pattern, 'patterns').flatMap((each) => compileGlob(each).set)) {
      const isAbsolute = parts[0] === '' && parts.length > 1;
      this.#visited.set(parts, new Set());
      this.#places.unshift({
        name: isAbsolute ? '/' : '.',
        dirent: undefined,
        parts,
        index: Number(isAbsolute),
        links: [],
      });
    }
  }

  #exclusion(exclude: unknown): (name: string, dirent: Dirent) => unknown {
    if (typeof exclude === 'function')
      return (name, dirent) => exclude(this.#withTypes ? dirent : name);
    if (!Array.isArray(exclude))
      throw invalidArgType('options.exclude', ['string[]', 'function'], exclude);
    const globs = toPatterns(exclude, 'options.exclude').map((each) =>
      compileGlob(path.resolve(this.#cwd, each)),
    );
    return (name, dirent) =>
      globs.some((glob) => {
        const absolute = path.resolve(this.#cwd, name);
        return glob.match(absolute) || (dirent.isDirectory() && glob.match(`${absolute}/`));
      });
  }

  #locate(name: string): string {
    return path.isAbsolute(name) ? name : path.join(this.#cwd, name);
  }

  *#describe(name: string): Steps<Dirent | undefined> {
    const file = this.#locate(name);
    const stats = yield* orNothing(lstat(file));
    return stats && new Dirent(path.basename(file), typeOf(stats), path.dirname(file));
  }

  /** Each folder is read once, however many parts look at it. */
  *#list(name: string): Steps<Dirent[]> {
    if (!this.#listings.has(name))
      this.#listings.set(name, (yield* orNothing(listDirents(this.#locate(name)))) ?? []);
    return this.#listings.get(name)!;
  }

  #add(from: Place, name: string, dirent: Dirent, index: number, links = from.links): void {
    if (name !== from.name && this.#excludes(name, dirent)) return;
    this.#places.push({ name, dirent, parts: from.parts, index, links });
  }

  *#expandAnyDepth(place: Place, dirent: Dirent): Steps {
    const { name, parts, index, links } = place;
    for (const child of yield* this.#list(name)) {
      if (child.name[0] === '.') continue;
      const childName = path.join(name, child.name as string);
      if (child.isDirectory()) {
        this.#add(place, childName, child, index);
        continue;
      }
      if (this.#followLinks && (yield* leadsToFolder(child))) {
        const real = `${yield* orNothing(realpathNative(this.#locate(childName)))}`;
        const here = `${yield* orNothing(realpathNative(this.#locate(name)))}/`;
        const loops = links.includes(real) || here.startsWith(`${real}/`);
        if (!loops) this.#add(place, childName, child, index, [...links, real]);
      }
      // As in a shell, `**` may end in one link unless it begins the pattern.
      if (index + 1 === parts.length || (index > 0 && child.isSymbolicLink()))
        this.#add(place, childName, child, index + 1);
    }
    if (index + 1 < parts.length || (yield* leadsToFolder(dirent)))
      this.#add(place, name, dirent, index + 1);
  }

  *#expand(place: Place, dirent: Dirent): Steps {
    const { name, parts, index } = place;
    const part = parts[index];
    if (part === GLOBSTAR) {
      yield* this.#expandAnyDepth(place, dirent);
    } else if (part === '' || part === '.') {
      if (
        dirent.isDirectory() ||
        name === '.' ||
        (part === '.' && (yield* leadsToFolder(dirent)))
      ) {
        this.#add(place, name, dirent, index + 1);
      }
    } else if (typeof part === 'string') {
      const childName = path.join(name, part);
      const child = yield* this.#describe(childName);
      if (child) this.#add(place, childName, child, index + 1);
    } else if (!dirent.isFile()) {
      for (const child of yield* this.#list(name)) {
        if (part.test(child.name as string))
          this.#add(place, path.join(name, child.name as string), child, index + 1);
      }
    }
  }

  /** Nothing once there are no more. */
  *nextMatch(): Steps<string | Dirent | undefined> {
    for (let place = this.#places.pop(); place; place = this.#places.pop()) {
      const { name, parts, index } = place;
      const seen = index < parts.length ? this.#visited.get(parts)! : this.#reported;
      const key = index < parts.length ? `${index}/${name}` : name;
      if (seen.has(key)) continue;
      seen.add(key);
      const dirent = place.dirent ?? (yield* this.#describe(name));
      if (dirent === undefined) continue;
      if (index === parts.length) return this.#withTypes ? dirent : name;
      yield* this.#expand(place, dirent);
    }
    return undefined;
  }

  *allMatches(): Steps<unknown[]> {
    const matches = [];
    for (let match = yield* this.nextMatch(); match; match = yield* this.nextMatch())
      matches.push(match);
    return matches;
  }
}

export const glob = (pattern: unknown, options?: unknown) =>
  new Search(pattern, options).allMatches();

export async function* globOneByOne(pattern: unknown, options?: unknown) {
  const search = new Search(pattern, options);
  const next = () => runAsPromise(search.nextMatch());
  for (let match = await next(); match; match = await next()) yield match;
}
