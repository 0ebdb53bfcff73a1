// Between functions that take a callback and functions that return a promise.
import { codedError } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateFunction } from '../validate.ts';
import { isPromise } from './types.ts';

// biome-ignore lint/suspicious/noExplicitAny: it takes and gives what the original does.
type Promising = (...args: any[]) => Promise<any>;

export const promisifyCustom = Symbol.for('nodejs.util.promisify.custom');
/** On a function whose callback gets several values: their names in the promised object. */
export const promisifyArgs = Symbol('customPromisifyArgs');

const markAsPromising = (promising: Callback) =>
  Object.defineProperty(promising, promisifyCustom, {
    value: promising,
    configurable: true,
  }) as Promising;

export function promisify(original: unknown): Promising {
  validateFunction(original, 'original');
  const custom: unknown = Reflect.get(original, promisifyCustom);
  if (custom) {
    validateFunction(custom, 'util.promisify.custom');
    return markAsPromising(custom);
  }
  const names: string[] | undefined = Reflect.get(original, promisifyArgs);
  const promising = function (this: unknown, ...args: unknown[]) {
    return new Promise((resolve, reject) => {
      args.push((error: unknown, ...values: unknown[]) => {
        if (error) reject(error);
        else if (names === undefined || values.length < 2) resolve(values[0]);
        else resolve(Object.fromEntries(names.map((name, index) => [name, values[index]])));
      });
      if (isPromise(Reflect.apply(original, this, args))) {
        const advice =
          'Calling promisify on a function that returns a Promise is likely a mistake.';
        emitWarning(advice, 'DeprecationWarning', 'DEP0174');
      }
    });
  };
  Object.setPrototypeOf(promising, Object.getPrototypeOf(original));
  markAsPromising(promising);
  return Object.defineProperties(promising, Object.getOwnPropertyDescriptors(original));
}
promisify.custom = promisifyCustom;

function reportRejection(reason: unknown, callback: Callback): void {
  // A falsy first argument would read as success.
  const falsy = () =>
    codedError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value');
  callback(reason || Object.assign(falsy(), { reason }));
}

export function callbackify(original: unknown): Callback {
  validateFunction(original, 'original');
  const callbackified = function (this: unknown, ...args: unknown[]) {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this);
    (Reflect.apply(original, this, args) as Promise<unknown>).then(
      (value) => nextTick(callback, null, value),
      (reason) => nextTick(reportRejection, reason, callback),
    );
  };
  const own = Object.getOwnPropertyDescriptors(original);
  if (typeof own.length?.value === 'number') own.length.value++;
  if (typeof own.name?.value === 'string') own.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, own);
}
