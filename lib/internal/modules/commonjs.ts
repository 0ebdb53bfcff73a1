// `Module` and `require`. Packages replace the members that begin with an underscore, so each
// call to one goes through the class.
import { loadPublic } from '../../boot.ts';
import { whileLoading } from '../engine/sources.ts';
import { invalidArgValue } from '../errors.ts';
import { basename, dirname, resolve } from '../path/posix.ts';
import { process } from '../process/object.ts';
import { validateString } from '../validate.ts';
import { isBuiltin, unknownBuiltin } from './builtins.ts';
import { compileCommonJs, WRAPPER } from './compile.ts';
import { keepsLinks, parseJson, readText } from './files.ts';
import { findInFolders, findInOwnPackage, isRelative, notFound, type Search } from './find.ts';
import type { Conditions } from './package-maps.ts';
import { declaredFormat, type Format, moduleFoldersFrom } from './packages.ts';

type Parent = Module | null | undefined;
type ResolveOptions = { paths?: string[]; conditions?: Iterable<string> };

/** The steps that `module.registerHooks` takes over. */
export const requireSteps = {
  resolve: (request: string, parent: Parent, isMain: boolean, options?: ResolveOptions): string =>
    Module._resolveFilename(request, parent, isMain, options),
  builtin: loadPublic,
  read: (file: string, format: Format): [source: string, format: Format] => [
    readText(file),
    format,
  ],
};

/** CommonJS files that `import` has read already, for their exports' names. */
export const sourcesRead = new Map<string, [source: string, format: Format]>();

let globalFolders: string[] | undefined;

function findGlobalFolders(): string[] {
  const { NODE_PATH = '', HOME } = process.env;
  return [
    ...NODE_PATH.split(':').filter(Boolean),
    ...(HOME ? [resolve(HOME, '.node_modules'), resolve(HOME, '.node_libraries')] : []),
    resolve(process.execPath, '../../lib/node'),
  ];
}

function searchFor(isMain: boolean, conditions?: Conditions): Search {
  return { extensions: Module._extensions, keepLinks: keepsLinks(isMain), conditions };
}

function foldersFor(request: string, parent: Parent, given: unknown): string[] {
  if (given === undefined) return Module._resolveLookupPaths(request, parent) ?? [];
  if (!Array.isArray(given)) throw invalidArgValue('options.paths', given);
  if (isRelative(request)) return given;
  const folders = given.flatMap((start) => {
    const stand = { paths: Module._nodeModulePaths(start) } as Module;
    return Module._resolveLookupPaths(request, stand) ?? [];
  });
  return [...new Set(folders)];
}

function missing(request: string, parent: Parent): Error {
  const chain = new Set<Module>();
  for (let link = parent; link && !chain.has(link); link = link.parent) chain.add(link);
  const requireStack = [...chain].map((link) => link.filename || link.id);
  const listed = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  return notFound(`Cannot find module '${request}'${listed}`, { requireStack });
}

/** The longest ending of the file's name that has a loader. */
function loaderExtension(file: string): string {
  const name = basename(file);
  for (let dot = name.indexOf('.', 1); dot > 0; dot = name.indexOf('.', dot + 1)) {
    if (Module._extensions[name.slice(dot)]) return name.slice(dot);
  }
  return '.js';
}

function loadInto(module: Module, filename: string): unknown {
  Module._cache[filename] = module;
  let failed = true;
  // No `catch`, which would move the place of the throw from the program's line to this one.
  try {
    module.load(filename);
    failed = false;
  } finally {
    if (failed) {
      delete Module._cache[filename];
      const place = module.parent?.children?.indexOf(module) ?? -1;
      if (place >= 0) module.parent!.children.splice(place, 1);
    }
  }
  return module.exports;
}

function loadFile(module: Module, filename: string, declared: Format): void {
  const [source, format] =
    sourcesRead.get(filename) ?? whileLoading(() => requireSteps.read(filename, declared));
  sourcesRead.delete(filename);
  if (format === 'json') module.exports = whileLoading(() => parseJson(source, filename));
  else module._compile(source, filename, format);
}

const parents = new WeakMap<Module, Parent>();

export class Module {
  id: string;
  path: string;
  exports: unknown = {};
  filename: string | null = null;
  loaded = false;
  children: Module[] = [];
  declare paths: string[];

  constructor(id = '', parent?: Parent) {
    this.id = id;
    this.path = dirname(id);
    parents.set(this, parent);
    parent?.children?.push(this);
  }

  get parent(): Parent {
    return parents.get(this);
  }

  set parent(parent: Parent) {
    parents.set(this, parent);
  }

  get isPreloading(): boolean {
    return preloading;
  }

  static _cache: Record<string, Module> = Object.create(null);
  static _pathCache: Record<string, string> = Object.create(null);
  static wrapper = [...WRAPPER];
  static wrap = (source: string): string => Module.wrapper[0] + source + Module.wrapper[1];

  static _extensions: Record<string, (module: Module, filename: string) => void> = Object.assign(
    Object.create(null),
    {
      '.js'(module: Module, filename: string) {
        loadFile(
          module,
          filename,
          whileLoading(() => declaredFormat(filename)),
        );
      },
      '.json': (module: Module, filename: string) => loadFile(module, filename, 'json'),
      '.node': (module: Module, filename: string) => (process.dlopen as Callback)(module, filename),
    },
  );

  static get globalPaths(): string[] {
    globalFolders ??= findGlobalFolders();
    return [...globalFolders];
  }

  static _initPaths = (): void => {
    globalFolders = undefined;
  };

  static _nodeModulePaths = (from: string): string[] => moduleFoldersFrom(resolve(from));

  static _resolveLookupPaths = (request: string, parent?: Parent): string[] | null => {
    if (isBuiltin(request)) return null;
    if (!isRelative(request)) return [...(parent?.paths ?? []), ...Module.globalPaths];
    return [parent?.filename ? dirname(parent.filename) : '.'];
  };

  static _findPath = (
    request: string,
    folders: string[] | null,
    isMain = false,
    conditions?: Conditions,
  ): string | false => {
    const key = `${request}\0${folders?.join('\0')}`;
    if (!conditions && key in Module._pathCache) return Module._pathCache[key];
    const file = findInFolders(request, folders ?? [], searchFor(isMain, conditions));
    if (file && !conditions) Module._pathCache[key] = file;
    return file ?? false;
  };

  static _resolveFilename = (
    request: string,
    parent?: Parent,
    isMain = false,
    options?: ResolveOptions,
  ): string => {
    if (isBuiltin(request)) return request;
    const conditions = options?.conditions && [...options.conditions];
    const own =
      parent?.filename && !isRelative(request)
        ? findInOwnPackage(request, parent.filename, searchFor(isMain, conditions))
        : undefined;
    if (own && (own[0] === '/' || isBuiltin(own))) return own;
    const folders = foldersFor(own ?? request, parent, options?.paths);
    const file = Module._findPath(own ?? request, folders, isMain, conditions);
    if (!file) throw missing(request, parent);
    return file;
  };

  static _load = (request: string, parent?: Parent, isMain = false): unknown => {
    const filename = whileLoading(() => {
      if (request.startsWith('node:') && !isBuiltin(request)) throw unknownBuiltin(request);
      return sourcesRead.has(request) ? request : requireSteps.resolve(request, parent, isMain);
    });
    const cached = filename.startsWith('node:') ? undefined : Module._cache[filename];
    if (cached) {
      if (parent?.children?.includes(cached) === false) parent.children.push(cached);
      return cached.exports;
    }
    if (isBuiltin(filename)) return whileLoading(() => requireSteps.builtin(filename));
    const module = new Module(filename, parent);
    if (isMain) {
      module.id = '.';
      process.mainModule = module;
    }
    return loadInto(module, filename);
  };

  declare static runMain: (entry?: string) => void;

  static _preloadModules = (requests: string[]): void => {
    const parent = moduleInCurrentFolder('internal/preload');
    preloading = true;
    try {
      for (const request of requests) parent.require(request);
    } finally {
      preloading = false;
    }
  };

  load(filename: string): void {
    this.filename = filename;
    this.paths = Module._nodeModulePaths(dirname(filename));
    Module._extensions[loaderExtension(filename)](this, filename);
    this.loaded = true;
  }

  require(id: string): unknown {
    validateString(id, 'id');
    if (id === '') throw invalidArgValue('id', id, 'must be a non-empty string');
    return Module._load(id, this, false);
  }

  _compile(source: string, filename: string, format?: Format): unknown {
    const body = whileLoading(() => compileCommonJs(source, filename, format, Module.wrap));
    if (typeof body === 'string') {
      return load<typeof import('./esm/require.ts')>('./esm/require.ts').requireModule(
        this,
        filename,
        body,
      );
    }
    const { exports } = this;
    return body.call(exports, exports, requireFor(this), this, filename, dirname(filename));
  }
}

let preloading = false;

export function requireFor(module: Module) {
  function require(id: string): unknown {
    return module.require(id);
  }
  function resolve(request: string, options?: ResolveOptions): string {
    validateString(request, 'request');
    return whileLoading(() => requireSteps.resolve(request, module, false, options));
  }
  resolve.paths = function paths(request: string): string[] | null {
    validateString(request, 'request');
    return Module._resolveLookupPaths(request, module);
  };
  require.resolve = resolve;
  require.main = process.mainModule as Module | undefined;
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return require;
}

/** A module that is never loaded, for code that has a place but no file. */
export function moduleAt(filename: string, id = filename): Module {
  const module = new Module(id);
  module.filename = filename;
  module.paths = Module._nodeModulePaths(dirname(filename));
  return module;
}

export const moduleInCurrentFolder = (id: string): Module => moduleAt(resolve(basename(id)), id);
