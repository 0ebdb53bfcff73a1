// node-inspect-extracted, joined to the engine's introspection.
import { isLoaded, publicModuleNames } from '../../boot.ts';
import { invalidArgType } from '../errors.ts';
import { process } from '../process/object.ts';
import { validateString } from '../validate.ts';
import { introspection } from './introspection.ts';
import * as types from './types.ts';

export interface InspectOptions {
  [option: string]: unknown;
  depth?: number | null;
  colors?: boolean;
  showHidden?: boolean;
  breakLength?: number;
  numericSeparator?: boolean;
  stylize?(text: string, style: string): string;
}

export interface Formatter {
  inspect: {
    (value: unknown, options?: object): string;
    colors: Record<string, [open: number, close: number]>;
  };
  inspectDefaultOptions: InspectOptions;
  format(...args: unknown[]): string;
  formatWithOptions(options: object, ...args: unknown[]): string;
  getStringWidth(text: string, ignoreEscapes?: boolean): number;
  stripVTControlCharacters(text: string): string;
}

function validateOptions(value: unknown, name: string, allowArray: boolean): void {
  if (value === null || typeof value !== 'object' || (Array.isArray(value) && !allowArray)) {
    throw invalidArgType(name, 'Object', value);
  }
}

const helpers = {
  customInspectSymbol: Symbol.for('nodejs.util.inspect.custom'),
  isError: (value: unknown) => types.isNativeError(value) || value instanceof Error,
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colours are control sequences.
  removeColors: (text: string) => text.replace(/\x1b\[\d\d?m/g, ''),
  /** `Array.prototype.join` would copy the text of a deep value once for each level. */
  join(parts: string[], separator: string): string {
    let text = parts[0] ?? '';
    for (let index = 1; index < parts.length; index++) text += separator + parts[index];
    return text;
  },
};

class NoUrlYet {}

const urls = {
  get URL() {
    if (!isLoaded('internal/url/url')) return NoUrlYet;
    return load<typeof import('../url/url.ts')>('../url/url.ts').URL;
  },
  pathToFileURL: (path: string) =>
    load<typeof import('../url/file-url.ts')>('../url/file-url.ts').pathToFileURL(path),
};

export function create(intrinsics: object): Formatter {
  return load<(parts: object) => Formatter>('node-inspect-extracted')({
    globalThis: intrinsics,
    process,
    types,
    urls,
    helpers,
    introspection: {
      ...introspection,
      constants: { ALL_PROPERTIES: false, ONLY_ENUMERABLE: true, kPending: 0, kRejected: 2 },
    },
    validators: {
      kValidateObjectAllowArray: true,
      validateObject: validateOptions,
      validateString,
    },
    builtins: {
      BuiltinModule: {
        exists: (id: string) => id.startsWith('internal/') || publicModuleNames().has(id),
      },
    },
  });
}
