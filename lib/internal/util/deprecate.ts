import { process } from '../process/object.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateString } from '../validate.ts';
import { introspection } from './introspection.ts';

const warnedCodes = new Set<string>();

/** Warns once for each code. */
export function warnDeprecated(message: string, code?: string, above?: Callback): void {
  if (code !== undefined && warnedCodes.has(code)) return;
  if (code !== undefined) warnedCodes.add(code);
  emitWarning(message, 'DeprecationWarning', code, above);
}

/** Whether the program's nearest frame is in a package, whose user could not act on a warning. */
export function isCalledByPackage(): boolean {
  const isBuiltIn = (name: string) => name === '' || /^(node|bucle):/.test(name);
  const caller = introspection.callSites(30).find((site) => !isBuiltIn(site.scriptName));
  return caller?.scriptName.includes('/node_modules/') ?? false;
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
