// `module.registerHooks`: chains of the program's functions around resolving and reading.
import { loadPublic } from '../../boot.ts';
import { Buffer } from '../buffer/buffer.ts';
import type { Attributes } from '../engine/scripts.ts';
import { codedError, describeType } from '../errors.ts';
import { validateFunction, validateObject } from '../validate.ts';
import { isBuiltin } from './builtins.ts';
import { Module, moduleAt, requireSteps, sourcesRead } from './commonjs.ts';
import { importSteps, type Resolved } from './esm/loader.ts';
import { type Loaded, readModule } from './esm/read.ts';
import { resolveUrl } from './esm/resolve.ts';
import { readText } from './files.ts';
import { type Conditions, defaultConditions } from './package-maps.ts';
import type { Format } from './packages.ts';
import { asUrl, placeOf } from './urls.ts';

interface Context {
  conditions: Conditions;
  importAttributes?: Attributes;
  parentURL?: string;
  format?: Format;
}

type Step<Result> = (subject: string, context: Context) => Result;
type Hooks = { resolve?: Callback; load?: Callback };

/** The newest comes first. */
const registered: Hooks[] = [];
/** What a resolve hook said about a file that `require` is about to read. */
const formatHints = new Map<string, Format>();

function invalidReturn(hook: string, property: string, wanted: string, value: unknown): Error {
  const message = `Expected ${wanted} to be returned for the "${property}" from the "${hook}" hook but got ${describeType(value)}.`;
  return codedError(TypeError, 'ERR_INVALID_RETURN_PROPERTY_VALUE', message);
}

function runChain<Result>(
  name: keyof Hooks,
  subject: string,
  context: Context,
  last: Step<Result>,
): Result {
  const hooks = registered.flatMap((each) => each[name] ?? []);
  const from = (index: number, given: string, current: Context): Result => {
    if (index === hooks.length) return last(given, current);
    let passedOn = false;
    const result = hooks[index](given, current, (next: string, changes?: Context) => {
      passedOn = true;
      return from(index + 1, next, { ...current, ...changes });
    }) as (Result & { shortCircuit?: boolean }) | undefined;
    if (result && (passedOn || result.shortCircuit)) return result;
    throw invalidReturn(name, 'shortCircuit', 'true', result?.shortCircuit);
  };
  return from(0, subject, context);
}

function resolveThroughHooks(specifier: string, context: Context, last: Step<Resolved>): Resolved {
  const { url, format, importAttributes } = runChain('resolve', specifier, context, last);
  if (typeof url !== 'string') throw invalidReturn('resolve', 'url', 'a URL string', url);
  return { url, format: format ?? undefined, importAttributes };
}

function loadThroughHooks(url: string, context: Context, last: Step<Loaded>): Loaded {
  const { format, source } = runChain<{ format: string; source?: unknown }>(
    'load',
    url,
    context,
    last,
  );
  if (typeof source === 'string') return { format, source };
  if (source == null && (format === 'builtin' || format === 'commonjs')) return { format };
  if (source instanceof ArrayBuffer) return { format, source: Buffer.from(source).toString() };
  if (!ArrayBuffer.isView(source)) {
    throw invalidReturn('load', 'source', 'a string, an ArrayBuffer, or a TypedArray', source);
  }
  return {
    format,
    source: Buffer.from(source.buffer, source.byteOffset, source.byteLength).toString(),
  };
}

function hookImports(): void {
  const conditions = defaultConditions('import');
  importSteps.resolve = (specifier, parentURL, importAttributes) =>
    resolveThroughHooks(
      specifier,
      { conditions, importAttributes, parentURL },
      (next, context) => ({
        url: resolveUrl(next, context.parentURL, context.conditions ?? conditions),
      }),
    );
  importSteps.read = (url, format, importAttributes) =>
    loadThroughHooks(url, { conditions, format, importAttributes }, (next, context) =>
      readModule(next, context.format ?? undefined, context.importAttributes ?? {}),
    );
}

const urlOfRequired = (name: string) =>
  isBuiltin(name) ? name.replace(/^(?:node:)?/, 'node:') : asUrl(name);

function readRequired(name: string, format: Format): Loaded {
  const context = { conditions: defaultConditions('require'), format, importAttributes: undefined };
  return loadThroughHooks(urlOfRequired(name), context, (url, { format }) =>
    isBuiltin(url)
      ? { format: 'builtin', source: null }
      : { format: format!, source: readText(placeOf(url)) },
  );
}

function hookRequires(): void {
  const conditions = defaultConditions('require');
  requireSteps.resolve = (request, parent, isMain, options) => {
    const parentURL = parent?.filename ? asUrl(parent.filename) : undefined;
    const context = { conditions, importAttributes: undefined, parentURL };
    const { url, format } = resolveThroughHooks(request, context, (next, changed) => {
      const from =
        changed.parentURL === parentURL ? parent : moduleAt(placeOf(changed.parentURL ?? '/'));
      const found = Module._resolveFilename(placeOf(next), from, isMain, {
        ...options,
        conditions: changed.conditions,
      });
      return { url: urlOfRequired(found) };
    });
    const name = url === `node:${request}` ? request : placeOf(url);
    formatHints.set(name, format);
    return name;
  };
  requireSteps.read = (file, declared) => {
    const { source, format } = readRequired(file, formatHints.get(file) ?? declared);
    return [source ?? readText(file), format];
  };
  requireSteps.builtin = (name) => {
    const { source, format } = readRequired(name, 'builtin');
    if (format === 'builtin') return loadPublic(name);
    const replacement = new Module(name);
    sourcesRead.set(name, [source ?? '', format]);
    replacement.load(name);
    return replacement.exports;
  };
}

export function registerHooks(given: Hooks): Hooks & { deregister(): void } {
  validateObject(given, 'hooks');
  const { resolve, load } = given;
  if (resolve !== undefined) validateFunction(resolve, 'hooks.resolve');
  if (load !== undefined) validateFunction(load, 'hooks.load');
  hookImports();
  hookRequires();
  const hooks = {
    resolve,
    load,
    deregister(): void {
      if (registered.includes(hooks)) registered.splice(registered.indexOf(hooks), 1);
    },
  };
  registered.unshift(hooks);
  return Object.freeze(hooks);
}
