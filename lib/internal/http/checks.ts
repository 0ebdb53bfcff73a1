// What may go into a head. Nothing that passes here can end a line or start another field.
import { type CodedError, codedError, invalidArgValue } from '../errors.ts';
import { hasOption, option } from '../launch.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateBoolean, validateInteger, validateOneOf } from '../validate.ts';

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const OUTSIDE_FIELD_TEXT = /[^\t -~\x80-\xff]/;
const BREAKS_A_LINE = /[\0\r\n\u0100-\uffff]/;

export const isToken = (text: string): boolean => TOKEN.test(text);

export function hasInvalidChar(text: unknown, lenient = false): boolean {
  return (lenient ? BREAKS_A_LINE : OUTSIDE_FIELD_TEXT).test(text as string);
}

export function invalidToken(label: string, value: unknown): CodedError {
  const message = `${label} must be a valid HTTP token ["${String(value)}"]`;
  return codedError(TypeError, 'ERR_INVALID_HTTP_TOKEN', message);
}

export function invalidChar(place: string, field?: string): CodedError {
  const message = `Invalid character in ${place}${field === undefined ? '' : ` ["${field}"]`}`;
  return codedError(TypeError, 'ERR_INVALID_CHAR', message);
}

export function headersSent(verb: string): CodedError {
  const message = `Cannot ${verb} headers after they are sent to the client`;
  return codedError(Error, 'ERR_HTTP_HEADERS_SENT', message);
}

export function connectionReset(message: string): CodedError {
  return Object.assign(new Error(message), { code: 'ECONNRESET' });
}

export function validateHeaderName(name: unknown, label?: string): asserts name is string {
  if (typeof name !== 'string' || !isToken(name)) throw invalidToken(label || 'Header name', name);
}

export function validateHeaderValue(name: string, value: unknown, lenient = false): void {
  if (value === undefined) {
    const message = `Invalid value "undefined" for header "${name}"`;
    throw codedError(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE', message);
  }
  if (typeof value !== 'number' && hasInvalidChar(value, lenient)) {
    throw invalidChar('header content', name);
  }
}

/** How a server or a request reads what its peer sends. */
export interface ParserSettings {
  maxHeaderSize?: number;
  insecureHTTPParser?: boolean;
  httpValidation?: 'strict' | 'relaxed' | 'insecure';
  joinDuplicateHeaders?: boolean;
}

export function copyParserSettings(from: ParserSettings, to: ParserSettings): void {
  const { maxHeaderSize, insecureHTTPParser, httpValidation, joinDuplicateHeaders } = from;
  if (maxHeaderSize !== undefined) validateInteger(maxHeaderSize, 'maxHeaderSize', 0);
  if (insecureHTTPParser !== undefined) {
    validateBoolean(insecureHTTPParser, 'options.insecureHTTPParser');
  }
  if (httpValidation !== undefined) {
    validateOneOf(httpValidation, 'options.httpValidation', ['strict', 'relaxed', 'insecure']);
    if (insecureHTTPParser !== undefined) {
      const reason = 'cannot be used together with options.insecureHTTPParser';
      throw invalidArgValue('options.httpValidation', httpValidation, reason);
    }
  }
  if (joinDuplicateHeaders !== undefined) {
    validateBoolean(joinDuplicateHeaders, 'options.joinDuplicateHeaders');
  }
  to.maxHeaderSize = maxHeaderSize;
  to.insecureHTTPParser = insecureHTTPParser;
  to.httpValidation = httpValidation;
  to.joinDuplicateHeaders = joinDuplicateHeaders;
}

export const defaultMaxHeaderSize = Number(option('--max-http-header-size') ?? 16 * 1024);
const lenientByDefault = hasOption('--insecure-http-parser');
let warnedOfLeniency = false;

export function isLenient({ httpValidation, insecureHTTPParser }: ParserSettings): boolean {
  if (httpValidation !== undefined) return httpValidation !== 'strict';
  if (insecureHTTPParser !== undefined || !lenientByDefault) return insecureHTTPParser === true;
  if (!warnedOfLeniency) emitWarning('Using insecure HTTP parsing');
  warnedOfLeniency = true;
  return true;
}
