// What `throws`, `rejects` and their opposites require of an error.
import { codedError, describeType, invalidArgType, invalidArgValue } from '../errors.ts';
import { inspect } from '../inspect.ts';
import { isPromise, isRegExp } from '../util/types.ts';
import { validateFunction } from '../validate.ts';
import { isDeepEqual, isError, isObject } from './compare.ts';
import { AssertionError } from './error.ts';
import { describeDifference } from './messages.ts';

/** Absent if nothing was thrown, since `undefined` can be. */
export type Outcome = { error: unknown } | undefined;
type Keyed = Record<string, unknown>;
export interface Call {
  /** The assertion, which is also its operator's name. */
  callee: Callback;
  diff?: string;
}

export function outcomeOf(action: unknown): Outcome {
  validateFunction(action, 'fn');
  try {
    action();
  } catch (error) {
    return { error };
  }
}

const isPromiseLike = (value: unknown) =>
  isPromise(value) ||
  (typeof value === 'object' &&
    typeof Object(value).then === 'function' &&
    typeof Object(value).catch === 'function');

export async function eventualOutcomeOf(action: unknown): Promise<Outcome> {
  const promise = typeof action === 'function' ? action() : action;
  if (!isPromiseLike(promise)) {
    if (typeof action !== 'function')
      throw invalidArgType('promiseFn', ['Function', 'Promise'], action);
    const got = describeType(promise);
    const problem = `Expected instance of Promise to be returned from the "promiseFn" function but got ${got}.`;
    throw codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', problem);
  }
  try {
    await promise;
  } catch (error) {
    return { error };
  }
}

function failure({ callee, diff }: Call, actual: unknown, expected: unknown, message: unknown) {
  return new AssertionError({
    actual,
    expected,
    message,
    operator: callee.name,
    stackStartFn: callee,
    diff,
  });
}

export const describeMismatch = (text: unknown, pattern: RegExp): string =>
  `The input did not match the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`;

const matchesText = (actual: unknown, expected: unknown) =>
  typeof actual === 'string' && isRegExp(expected) && expected.exec(actual) !== null;
const isErrorClass = (expected: Callback) => Object.prototype.isPrototypeOf.call(Error, expected);
const isInstance = (actual: unknown, expected: Callback) =>
  expected.prototype !== undefined && actual instanceof expected;

class Comparison {}

function checkProperties(actual: Keyed, expected: Keyed, full: boolean): string | undefined {
  const differ = (a: unknown, b: unknown) =>
    describeDifference({ actual: a, expected: b, operator: 'deepStrictEqual', full });
  if (typeof actual !== 'object' || actual === null) return differ(actual, expected);
  const keys = Object.keys(expected);
  if (expected instanceof Error) keys.push('name', 'message');
  else if (keys.length === 0)
    throw invalidArgValue('error', expected, 'may not be an empty object');
  const holds = (key: string) =>
    matchesText(actual[key], expected[key]) ||
    (key in actual && isDeepEqual(actual[key], expected[key], 'strict'));
  if (keys.every(holds)) return undefined;
  const [found, wanted] = [new Comparison(), new Comparison()] as Keyed[];
  for (const key of keys) {
    if (key in actual) found[key] = actual[key];
    wanted[key] = matchesText(actual[key], expected[key]) ? actual[key] : expected[key];
  }
  return differ(found, wanted);
}

function checkWithFunction(actual: unknown, expected: Callback): string | undefined {
  if (isInstance(actual, expected)) return undefined;

  if (isErrorClass(expected)) {
    const start = `The error is expected to be an instance of "${expected.name}". Received`;
    if (!isError(actual)) return `${start} "${inspect(actual, { depth: -1 })}"`;
    const name = actual.constructor?.name || actual.name;
    const received =
      name === expected.name
        ? 'an error with identical name but a different prototype.'
        : `"${name}"`;
    return `${start} ${received}${actual.message && `\n\nError message:\n\n${actual.message}`}`;
  }
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const subject = `The ${expected.name && `"${expected.name}" `}validation function`;
  return `${subject} is expected to return "true". Received ${inspect(verdict)}${isError(actual) ? `\n\nCaught error:\n\n${actual}` : ''}`;
}

function refuseAmbiguity(error: unknown, message: string): void {
  if ((isObject(error) ? (error as Error).message : error) !== message) return;
  const detail = `The error ${isObject(error) ? 'message ' : ''}"${message}" is identical to the message.`;
  throw codedError(
    TypeError,
    'ERR_AMBIGUOUS_ARGUMENT',
    `The "error/message" argument is ambiguous. ${detail}`,
  );
}

const nounOf = ({ callee }: Call) => (/reject/i.test(callee.name) ? 'rejection' : 'exception');

export function expectError(call: Call, outcome: Outcome, args: unknown[]): void {
  let [expected, message] = args;
  if (typeof expected === 'string' && args.length === 1) {
    if (outcome) refuseAmbiguity(outcome.error, expected);
    [expected, message] = [undefined, expected];
  } else if (expected != null && Object(expected) !== expected) {
    throw invalidArgType('error', ['Object', 'Error', 'Function', 'RegExp'], expected);
  }
  if (!outcome) {
    const name = (expected as Error | undefined)?.name;
    const text = `Missing expected ${nounOf(call)}${name ? ` (${name})` : ''}${message ? `: ${message}` : '.'}`;
    throw failure(call, undefined, expected, text);
  }
  if (!expected) return;
  const { error } = outcome;
  let problem: string | undefined;
  if (typeof expected === 'function') problem = checkWithFunction(error, expected as Callback);
  else if (!isRegExp(expected))
    problem = checkProperties(error as Keyed, expected as Keyed, call.diff === 'full');
  else if (!matchesText(String(error), expected))
    problem = describeMismatch(String(error), expected);
  if (problem === undefined) return;
  if (message instanceof Error) throw message;
  throw Object.assign(failure(call, error, expected, message || problem), {
    generatedMessage: !message,
  });
}

function isUnwanted(error: unknown, unwanted: unknown): boolean {
  if (isRegExp(unwanted)) return matchesText(String(error), unwanted);
  if (typeof unwanted !== 'function')
    throw invalidArgType('expected', ['Function', 'RegExp'], unwanted);
  const check = unwanted as Callback;
  return isInstance(error, check) || (!isErrorClass(check) && check.call({}, error) === true);
}

export function expectNoError(call: Call, outcome: Outcome, args: unknown[]): void {
  if (!outcome) return;
  const { error } = outcome;
  const [unwanted, message] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  if (unwanted && !isUnwanted(error, unwanted)) throw error;
  const actualMessage = `Actual message: "${(error as Error | undefined)?.message}"`;
  throw failure(
    call,
    error,
    unwanted,
    `Got unwanted ${nounOf(call)}${message ? `: ${message}` : '.'}\n${actualMessage}`,
  );
}
