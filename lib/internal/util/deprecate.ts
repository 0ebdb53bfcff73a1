import { process } from '../process/object.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateString } from '../validate.ts';

const warnedCodes = new Set<string>();

/** Warns once for each code. */
export function warnDeprecated(message: string, code?: string, above?: Callback): void {
  if (code !== undefined && warnedCodes.has(code)) return;
  if (code !== undefined) warnedCodes.add(code);
  emitWarning(message, 'DeprecationWarning', code, above);
}

export function deprecate<Original extends Callback>(
  original: Original,
  message: string,
  code?: string,
  { modifyPrototype = true } = {},
): Original {
  if (code !== undefined) validateString(code, 'code');
  let warned = false;
  function deprecated(this: unknown, ...args: unknown[]) {
    if (!warned && !process.noDeprecation) {
      warned = true;
      warnDeprecated(message, code, deprecated);
    }
    return new.target
      ? Reflect.construct(original, args, new.target)
      : Reflect.apply(original, this, args);
  }
  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, original);
    if (original.prototype) deprecated.prototype = original.prototype;
    Object.defineProperty(deprecated, 'length', { value: original.length });
  }
  return deprecated as Original;
}
