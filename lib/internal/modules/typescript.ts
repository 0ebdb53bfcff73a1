// TypeScript runs with its types blanked out, so every position stays where it was.
import { codedError } from '../errors.ts';

interface ParserFault {
  code?: string;
  message: string;
  snippet: string;
  startLine: number;
}

interface Amaro {
  transformSync(source: string, options: object): { code: string };
}

const CODES: Record<string, string> = {
  UnsupportedSyntax: 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX',
  InvalidSyntax: 'ERR_INVALID_TYPESCRIPT_SYNTAX',
};

export function stripTypes(source: string, filename: string): string {
  try {
    return load<Amaro>('amaro').transformSync(source, { mode: 'strip-only', filename }).code;
  } catch (thrown) {
    const { code = '', message, snippet, startLine } = thrown as ParserFault;
    if (!Object.hasOwn(CODES, code)) throw thrown;
    const error = codedError(SyntaxError, CODES[code], message);
    error.stack = `${filename}:${startLine}\n${snippet}\n${error.stack}`;
    throw error;
  }
}

/** Packages are meant to publish JavaScript, so their TypeScript is refused. */
export function stripFileTypes(source: string, filename: string): string {
  if (!filename.includes('/node_modules/')) return stripTypes(source, filename);
  const message = `Stripping types is currently unsupported for files under node_modules, for "${filename}"`;
  throw codedError(Error, 'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING', message);
}
