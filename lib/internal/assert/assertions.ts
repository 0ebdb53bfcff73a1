// The assertions. Each works alone, or as a method of an `Assert` whose settings it then follows.
import { codedError, invalidArgType, missingArgs } from '../errors.ts';
import { format, inspect } from '../inspect.ts';
import { isRegExp } from '../util/types.ts';
import { isDeepEqual, isError, type Mode } from './compare.ts';
import { AssertionError, type AssertionOptions } from './error.ts';
import {
  describeMismatch,
  eventualOutcomeOf,
  expectError,
  expectNoError,
  outcomeOf,
} from './expectations.ts';

export interface Settings {
  diff?: string;
  skipPrototype?: boolean;
}
export const settings = new WeakMap<object, Settings>();
const settingsOf = (self: unknown): Settings => settings.get(self as object) ?? {};

/** A message is an error to throw, a function that makes the text, or a format and its values. */
function readMessage([message, ...values]: unknown[], { actual, expected }: AssertionOptions) {
  if (typeof message === 'string') return values.length > 0 ? format(message, ...values) : message;
  if (!isError(message) && typeof message !== 'function') return message;
  if (values.length > 0) {
    const problem = `The "message" argument is ambiguous. Further arguments need a format string.`;
    throw codedError(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', problem);
  }
  if (isError(message)) throw message;
  try {
    const text = message(actual, expected);
    return typeof text === 'string' ? text : undefined;
  } catch {
    // The failed assertion matters more than a fault in its description.
    return undefined;
  }
}

function raise(
  self: unknown,
  given: unknown[],
  options: AssertionOptions,
  describe?: () => unknown,
): never {
  const custom = readMessage(given, options);
  const message = custom ?? describe?.();
  const error = new AssertionError({ ...options, message, diff: settingsOf(self).diff });
  if (custom == null) error.generatedMessage = true;
  throw error;
}

export function checkTruthy(self: unknown, callee: Callback, args: unknown[]): void {
  if (args[0]) return;
  raise(
    self,
    args.slice(1),
    { actual: args[0], expected: true, operator: '==', stackStartFn: callee },
    () => {
      if (args.length === 0) return 'No value argument passed to `assert.ok()`';
      const source = load<typeof import('./source.ts')>('./source.ts').sourceOfCall(callee);
      return source && `The expression evaluated to a falsy value:\n\n  ${source}\n`;
    },
  );
}

type Test = (actual: unknown, expected: unknown, self: unknown) => boolean;

function comparison(name: string, holds: Test, operator = name): Callback {
  function compare(this: unknown, actual: unknown, expected: unknown, ...message: unknown[]) {
    if (arguments.length < 2) throw missingArgs('actual', 'expected');
    if (!holds(actual, expected, this))
      raise(this, message, { actual, expected, operator, stackStartFn: compare });
  }
  return Object.defineProperty(compare, 'name', { value: name });
}

// biome-ignore lint/suspicious/noDoubleEquals: this is what loose means.
const loosely: Test = (a, b) => a == b || Object.is(a, b);
const deeply =
  (mode: Mode): Test =>
  (a, b) =>
    isDeepEqual(a, b, mode);
const strictlyDeeply: Test = (a, b, self) =>
  isDeepEqual(a, b, settingsOf(self).skipPrototype ? 'structural' : 'strict');
const not =
  (test: Test): Test =>
  (a, b, self) =>
    !test(a, b, self);

function checkMatch(
  self: unknown,
  callee: Callback,
  text: unknown,
  pattern: unknown,
  message: unknown[],
): void {
  if (!isRegExp(pattern)) throw invalidArgType('regexp', 'RegExp', pattern);
  const wanted = callee === assertions.match;
  if (typeof text === 'string' && (pattern.exec(text) !== null) === wanted) return;
  raise(
    self,
    message,
    { actual: text, expected: pattern, operator: callee.name, stackStartFn: callee },
    () => {
      if (typeof text !== 'string') {
        return `The "string" argument must be of type string. Received type ${typeof text} (${inspect(text)})`;
      }
      const mismatch = describeMismatch(text, pattern);
      return wanted ? mismatch : mismatch.replace('did not', 'was expected to not');
    },
  );
}

function ifError(this: unknown, value: unknown): void {
  if (value == null) return;
  const { message: text, stack } = Object(value);
  const detail =
    typeof value === 'object' && typeof text === 'string'
      ? text || value.constructor?.name
      : inspect(value);
  const message = `ifError got unwanted exception: ${detail ?? ''}`;
  const { diff } = settingsOf(this);
  const error = new AssertionError({
    actual: value,
    expected: null,
    operator: 'ifError',
    message,
    stackStartFn: ifError,
    diff,
  });
  const framesStart = typeof stack === 'string' ? stack.indexOf('\n    at') : -1;
  if (framesStart >= 0) {
    // The original's frames follow those that lead here.
    const frames: string[] = stack.slice(framesStart + 1).split('\n');
    const own = error.stack!.split('\n');
    const shared = own.findIndex((line) => frames.includes(line));
    error.stack = [...own.slice(0, shared < 0 ? undefined : shared), ...frames].join('\n');
  }
  throw error;
}

const callOf = (self: unknown, callee: Callback) => ({ callee, diff: settingsOf(self).diff });

export const assertions: Record<string, Callback> = {
  ok(...args) {
    checkTruthy(this, assertions.ok, args);
  },
  fail(message) {
    raise(this, [message], { operator: 'fail', stackStartFn: assertions.fail }, () => 'Failed');
  },
  equal: comparison('equal', loosely, '=='),
  notEqual: comparison('notEqual', not(loosely), '!='),
  deepEqual: comparison('deepEqual', deeply('loose')),
  notDeepEqual: comparison('notDeepEqual', not(deeply('loose'))),
  deepStrictEqual: comparison('deepStrictEqual', strictlyDeeply),
  notDeepStrictEqual: comparison('notDeepStrictEqual', not(strictlyDeeply)),
  strictEqual: comparison('strictEqual', Object.is),
  notStrictEqual: comparison('notStrictEqual', not(Object.is)),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', deeply('partial')),
  match(text, pattern, ...message) {
    checkMatch(this, assertions.match, text, pattern, message);
  },
  doesNotMatch(text, pattern, ...message) {
    checkMatch(this, assertions.doesNotMatch, text, pattern, message);
  },
  throws(action, ...args) {
    expectError(callOf(this, assertions.throws), outcomeOf(action), args);
  },
  async rejects(action, ...args) {
    expectError(callOf(this, assertions.rejects), await eventualOutcomeOf(action), args);
  },
  doesNotThrow(action, ...args) {
    expectNoError(callOf(this, assertions.doesNotThrow), outcomeOf(action), args);
  },
  async doesNotReject(action, ...args) {
    expectNoError(callOf(this, assertions.doesNotReject), await eventualOutcomeOf(action), args);
  },
  ifError,
};
