// From a URL to its source and format.
import type { Attributes } from '../../engine/scripts.ts';
import { codedError } from '../../errors.ts';
import { extname } from '../../path/posix.ts';
import { isBuiltin, unknownBuiltin } from '../builtins.ts';
import { toJavaScript } from '../compile.ts';
import { detectFormat } from '../detect.ts';
import { readText } from '../files.ts';
import { declaredFormat, type Format } from '../packages.ts';
import { pathOfUrl, readDataUrl } from '../urls.ts';

export interface Loaded {
  format: string;
  /** Absent for a built-in, and for a CommonJS file that is left to `require`. */
  source?: string | null;
}

export function unknownFormat(format: unknown, url: string): Error {
  const message = `Unknown module format: ${format} for URL ${url}`;
  return codedError(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', message);
}

function readFile(url: string, given: Format): Loaded {
  const path = pathOfUrl(url);
  const extension = extname(path) || '.js';
  const format = given ?? declaredFormat(path, extension);
  if (format === undefined && extension !== '.js') {
    const message = `Unknown file extension "${extension}" for ${path}`;
    throw codedError(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', message);
  }
  const source = readText(path);
  if (format === undefined) return { source, format: detectFormat(source) };
  if (format !== 'typescript') return { source, format };
  return { source, format: `${detectFormat(toJavaScript(source, path, format)[0])}-typescript` };
}

function readData(url: string, given: Format): Loaded {
  const [type, source] = readDataUrl(url);
  if (given) return { source, format: given };
  if (/^(?:text|application)\/javascript$/.test(type)) return { source, format: 'module' };
  if (type === 'application/json') return { source, format: 'json' };
  throw unknownFormat(type, url);
}

function read(url: string, format: Format): Loaded {
  if (url.startsWith('file:')) return readFile(url, format);
  if (url.startsWith('data:')) return readData(url, format);
  if (isBuiltin(url)) return { format: 'builtin', source: null };
  if (url.startsWith('node:')) throw unknownBuiltin(url);
  const message = `Only URLs with a scheme in: file, data, and node are supported by the default ESM loader. Received protocol '${url.slice(0, url.indexOf(':') + 1)}'`;
  throw codedError(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', message);
}

function checkAttributes(url: string, format: string, attributes: Attributes): void {
  const refuse = (fault: string, message: string) =>
    codedError(TypeError, `ERR_IMPORT_ATTRIBUTE_${fault}`, message);
  for (const [key, value] of Object.entries(attributes)) {
    if (key === 'type' && value === 'json') continue;
    throw refuse('UNSUPPORTED', `Import attribute "${key}" with value "${value}" is not supported`);
  }
  if (format === 'json' && attributes.type === undefined) {
    throw refuse('MISSING', `Module "${url}" needs an import attribute of "type: json"`);
  }
  if (format !== 'json' && attributes.type !== undefined) {
    throw refuse('TYPE_INCOMPATIBLE', `Module "${url}" is not of type "json"`);
  }
}

export function readModule(url: string, format: Format, attributes: Attributes): Loaded {
  const loaded = read(url, format);
  checkAttributes(url, loaded.format, attributes);
  return loaded;
}
