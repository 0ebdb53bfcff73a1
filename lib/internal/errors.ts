// Errors with Node's codes. Programs match on codes and on messages, so both follow Node's.
// Those that one module alone raises live in that module.
import { inspect } from './inspect.ts';

export type CodedError = Error & { code: string };

export function codedError(
  Base: new (message: string) => Error,
  code: string,
  message: string,
): CodedError {
  const error = new Base(message) as CodedError;
  // The stack's first line shows the code, though the name does not keep it.
  const name = `${error.name} [${code}]`;
  Object.defineProperty(error, 'name', { value: name, configurable: true });
  Error.captureStackTrace(error, codedError);
  // The engine reads the name only when the stack is first asked for.
  void error.stack;
  delete (error as Partial<Error>).name;
  Object.defineProperty(error, 'toString', {
    value: () => `${name}: ${error.message}`,
    configurable: true,
    writable: true,
  });
  error.code = code;
  return error;
}

/** How an error message refers to a value of the wrong type. */
export function describeType(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    const maker = value.constructor;
    return maker && 'name' in maker
      ? `an instance of ${maker.name}`
      : inspect(value, { depth: -1 });
  }
  if (typeof value !== 'string') return `type ${typeof value} (${inspect(value)})`;
  const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

/** "a", "a or b", "a, b, or c". */
export function listOf(items: readonly string[], conjunction = 'or'): string {
  if (items.length < 3) return items.join(` ${conjunction} `);
  return `${items.slice(0, -1).join(', ')}, ${conjunction} ${items.at(-1)}`;
}

const TYPE_NAME = /^(string|[fF]unction|number|[oO]bject|boolean|bigint|symbol)$/;
const CLASS_NAME = /^[A-Z][a-zA-Z0-9]*$/;

function describeExpected(expected: readonly string[]): string {
  let types = expected.filter((name) => TYPE_NAME.test(name)).map((name) => name.toLowerCase());
  const classes = expected.filter((name) => !TYPE_NAME.test(name) && CLASS_NAME.test(name));
  const others = expected.filter((name) => !TYPE_NAME.test(name) && !CLASS_NAME.test(name));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((name) => name !== 'object');
    classes.push('Object');
  }
  const parts: string[] = [];
  if (types.length > 0) parts.push(`${types.length > 1 ? 'one ' : ''}of type ${listOf(types)}`);
  if (classes.length > 0) parts.push(`an instance of ${listOf(classes)}`);
  if (others.length > 1) parts.push(`one of ${listOf(others)}`);
  else if (others.length > 0) parts.push(`${/[A-Z]/.test(others[0]) ? 'an ' : ''}${others[0]}`);
  return parts.join(' or ');
}

const roleOf = (name: string) => (name.includes('.') ? 'property' : 'argument');

/** For the few type errors that Node words in their own way. */
export function wrongType(message: string): CodedError {
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

export function invalidArgType(
  name: string,
  expected: string | readonly string[],
  actual: unknown,
): CodedError {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const wanted = describeExpected([expected].flat());
  const message = `The ${subject} must be ${wanted}. Received ${describeType(actual)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

export function invalidArgValue(
  name: string,
  value: unknown,
  reason = 'is invalid',
  Base: ErrorConstructor | RangeErrorConstructor = TypeError,
): CodedError {
  const full = inspect(value);
  const shown = full.length > 128 ? `${full.slice(0, 128)}...` : full;
  const message = `The ${roleOf(name)} '${name}' ${reason}. Received ${shown}`;
  return codedError(Base, 'ERR_INVALID_ARG_VALUE', message);
}

export function outOfRange(name: string, range: string, value: unknown): CodedError {
  const isLarge =
    (typeof value === 'bigint' || Number.isInteger(value)) && Math.abs(Number(value)) > 2 ** 32;
  const shown = isLarge ? inspect(value, { numericSeparator: true }) : inspect(value);
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** Each name is one argument, or a list of arguments of which one is needed. */
export function missingArgs(...names: (string | string[])[]): CodedError {
  const quoted = names.map((name) =>
    [name]
      .flat()
      .map((each) => `"${each}"`)
      .join(' or '),
  );
  const subject = `${listOf(quoted, 'and')} argument${names.length > 1 ? 's' : ''}`;
  return codedError(TypeError, 'ERR_MISSING_ARGS', `The ${subject} must be specified`);
}

export function incompatibleOptions(first: string, second: string): CodedError {
  const message = `Option "${first}" cannot be used in combination with option "${second}"`;
  return codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
}

export function invalidThis(type: string): CodedError {
  return codedError(TypeError, 'ERR_INVALID_THIS', `Value of "this" must be of type ${type}`);
}

export function invalidState(problem: string, Base: ErrorConstructor = Error): CodedError {
  return codedError(Base, 'ERR_INVALID_STATE', `Invalid state: ${problem}`);
}

export function illegalConstructor(): CodedError {
  return codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}

/** For what Node has and bucle lacks. docs/compatibility.md lists each. */
export function unsupported(feature: string): CodedError {
  return codedError(
    Error,
    'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM',
    `bucle does not support ${feature}`,
  );
}

export class AbortError extends Error {
  code = 'ABORT_ERR';
  override name = 'AbortError';

  constructor(message = 'The operation was aborted', options?: ErrorOptions) {
    super(message, options);
  }
}

/** What an operation fails with when its signal is aborted. */
export function abortedBy(signal: { reason: unknown }): AbortError {
  return new AbortError(undefined, { cause: signal.reason });
}

export function throwIfAborted(signal: { aborted: boolean; reason: unknown } | undefined): void {
  if (signal?.aborted) throw abortedBy(signal);
}
