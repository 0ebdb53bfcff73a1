// The arguments of `test`, `suite` and the hooks.
import { nativeScripts } from '../engine/scripts.ts';
import { placeOf } from '../modules/urls.ts';
import { validateFunction } from '../validate.ts';
import type { Location } from './events.ts';
import {
  type Definition,
  type HookName,
  type Limits,
  type Test,
  type TestOptions,
  validateLimits,
} from './test.ts';

function callerOf(callee: Callback): Location {
  const marker = new Error();
  Error.captureStackTrace(marker, callee);
  const site = nativeScripts.siteOfError(marker);
  return site?.file ? { file: placeOf(site.file), line: site.line, column: site.start + 1 } : {};
}

/** Reads `([name], [options], [body])`, as given to `callee`. */
export function define(
  kind: 'test' | 'suite',
  args: unknown[],
  callee: Callback,
  forced?: TestOptions,
): Definition {
  const body = args.find((arg) => typeof arg === 'function') as Callback | undefined;
  const options = args.find((arg) => typeof arg === 'object' && arg !== null);
  return {
    kind,
    name: (typeof args[0] === 'string' && args[0]) || body?.name || '<anonymous>',
    body: body ?? (() => {}),
    options: { ...options, ...forced },
    location: callerOf(callee),
  };
}

export function addHook(test: Test, name: HookName, body: unknown, options?: Limits): void {
  validateFunction(body, 'fn');
  const limits = { timeout: options?.timeout, signal: options?.signal };
  validateLimits(limits);
  test.addHook(name, { body, ...limits });
}
