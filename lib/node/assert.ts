import { assertions, checkTruthy, type Settings, settings } from '../internal/assert/assertions.ts';
import { AssertionError } from '../internal/assert/error.ts';
import { codedError } from '../internal/errors.ts';
import { validateOneOf } from '../internal/validate.ts';

const strictForms = {
  equal: assertions.strictEqual,
  notEqual: assertions.notStrictEqual,
  deepEqual: assertions.deepStrictEqual,
  notDeepEqual: assertions.notDeepStrictEqual,
};

function Assert(this: object, options?: Settings & { strict?: boolean }) {
  if (!new.target) {
    const problem = 'Class constructor Assert cannot be invoked without `new`';
    throw codedError(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', problem);
  }
  const { diff, skipPrototype, strict = true } = options ?? {};
  if (diff !== undefined) validateOneOf(diff, 'options.diff', ['simple', 'full']);
  settings.set(this, { diff, skipPrototype });
  Object.assign(this, { AssertionError }, strict && strictForms);
}
Object.assign(Assert.prototype, assertions);

function assert(...args: unknown[]): void {
  checkTruthy(undefined, assert, args);
}

function strict(...args: unknown[]): void {
  checkTruthy(undefined, strict, args);
}

const members = { AssertionError, ...assertions, strict, Assert };
Object.assign(strict, members, strictForms);

export default Object.assign(assert, members);
