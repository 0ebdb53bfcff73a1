import { inspect, inspectCustom } from '../inspect.ts';
import { validateObject } from '../validate.ts';
import { describeDifference, describeFailure, showsDifference } from './messages.ts';

export interface AssertionOptions {
  message?: unknown;
  actual?: unknown;
  expected?: unknown;
  operator?: string;
  /** The stack starts at the caller of this function. */
  stackStartFn?: unknown;
  diff?: string;
}

const CODE = 'ERR_ASSERTION';

function abridge(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', 11);
  if (lines.length > 10) return `${lines.slice(0, 10).join('\n')}\n...`;
  return value.length > 512 ? `${value.slice(0, 512)}...` : value;
}

export class AssertionError extends Error {
  declare generatedMessage: boolean;
  declare actual: unknown;
  declare expected: unknown;

  constructor(options: AssertionOptions) {
    validateObject(options, 'options');
    const { message, actual, expected, operator, stackStartFn, diff = 'simple' } = options;
    const failure = { actual, expected, operator: operator!, full: diff === 'full' };
    if (message == null) super(describeFailure(failure));
    else
      super(
        showsDifference(operator!) ? describeDifference(failure, String(message)) : String(message),
      );
    Object.assign(this, {
      generatedMessage: !message,
      code: CODE,
      actual,
      expected,
      operator,
      diff,
    });
    // The stack's first line shows the code, though the name does not keep it.
    // No prototype, since an assertion may be about a polluted one.
    const name = {
      __proto__: null,
      value: `AssertionError [${CODE}]`,
      writable: true,
      configurable: true,
    };
    Object.defineProperty(this, 'name', name);
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    // The engine reads the name only when the stack is first asked for.
    void this.stack;
    this.name = 'AssertionError';
  }

  override toString(): string {
    return `${this.name} [${CODE}]: ${this.message}`;
  }

  /** The message has shown the two values already. */
  [inspectCustom](_depth: number, options: object): string {
    const { actual, expected } = this;
    Object.assign(this, { actual: abridge(actual), expected: abridge(expected) });
    const text = inspect(this, { ...options, customInspect: false, depth: 0 });
    Object.assign(this, { actual, expected });
    return text;
  }
}
