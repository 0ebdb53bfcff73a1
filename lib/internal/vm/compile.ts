// The options that `vm.Script` and `vm.compileFunction` share.
import { Buffer } from '../buffer/buffer.ts';
import { type Attributes, nativeScripts, type Origin } from '../engine/scripts.ts';
import { codedError, invalidArgType } from '../errors.ts';
import { customImporters } from '../modules/entry.ts';
import { validateBoolean, validateFunction, validateInt32, validateString } from '../validate.ts';

export interface CompileOptions {
  filename?: string;
  lineOffset?: number;
  columnOffset?: number;
  cachedData?: ArrayBufferView;
  produceCachedData?: boolean;
  importModuleDynamically?: symbol | Callback;
}

export const USE_MAIN_CONTEXT_DEFAULT_LOADER = Symbol('vm_dynamic_import_main_context_default');

const CANNOT_IMPORT = Symbol('cannot import');
customImporters.set(CANNOT_IMPORT, async () => {
  const message = 'A dynamic import callback was not specified.';
  throw codedError(TypeError, 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING', message);
});

function referrerFor(importer: unknown, owner: () => unknown): symbol | undefined {
  if (importer === undefined) return CANNOT_IMPORT;
  if (importer === USE_MAIN_CONTEXT_DEFAULT_LOADER) return undefined;
  validateFunction(importer, 'options.importModuleDynamically');
  const referrer = Symbol('importer');
  customImporters.set(referrer, async (specifier: string, _: unknown, attributes: Attributes) =>
    importer(specifier, owner(), attributes, 'evaluation'),
  );
  return referrer;
}

/** Checks the options. `owner` gives the script or function, once it exists. */
export function originOf(
  options: CompileOptions,
  defaultName: string,
  owner: () => unknown,
): Origin {
  const { filename = defaultName, lineOffset = 0, columnOffset = 0 } = options;
  const { cachedData, produceCachedData = false } = options;
  validateString(filename, 'options.filename');
  validateInt32(lineOffset, 'options.lineOffset');
  validateInt32(columnOffset, 'options.columnOffset');
  if (cachedData !== undefined && !ArrayBuffer.isView(cachedData)) {
    throw invalidArgType('options.cachedData', ['Buffer', 'TypedArray', 'DataView'], cachedData);
  }
  validateBoolean(produceCachedData, 'options.produceCachedData');
  return [filename, lineOffset, columnOffset, referrerFor(options.importModuleDynamically, owner)];
}

export const asBuffer = (bytes: Uint8Array): Uint8Array => Buffer.from(bytes.buffer);

/** The properties that tell the program what became of its code cache. */
export function cacheReport(options: CompileOptions, rejected: boolean, produce: () => Uint8Array) {
  if (options.cachedData !== undefined) return { cachedDataRejected: rejected };
  if (!options.produceCachedData) return undefined;
  return { cachedData: asBuffer(produce()), cachedDataProduced: true };
}

const marked = new WeakSet<object>();

/** Runs `work`, and puts the line at fault at the top of the stack of an error from it. */
export function markingErrors<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (Error.isError(error) && !marked.has(error)) {
      marked.add(error);
      const { isProgram, markSite } =
        load<typeof import('../process/report.ts')>('../process/report.ts');
      const site = nativeScripts.siteOfError(error);
      if (isProgram(site)) Reflect.set(error, 'stack', `${markSite(site)}\n${error.stack}`);
    }
    throw error;
  }
}
