import { invalidArgType, outOfRange } from '../internal/errors.ts';
import { formatter } from '../internal/inspect.ts';
import { hasOption } from '../internal/launch.ts';
import { defineLazy } from '../internal/lazy.ts';
import { errnoError, errnoName, systemErrorMap } from '../internal/system-error.ts';
import { unsupportedFunctions } from '../internal/unsupported.ts';
import { debuglog } from '../internal/util/debuglog.ts';
import { deprecate } from '../internal/util/deprecate.ts';
import { type CallSite, introspection } from '../internal/util/introspection.ts';
import { callbackify, promisify } from '../internal/util/promisify.ts';
import {
  type Signal,
  validateAbortSignal,
  validateBoolean,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
} from '../internal/validate.ts';
import types from './util/types.ts';

function inherits(child: Callback, parent: Callback): void {
  if (child == null) throw invalidArgType('ctor', 'Function', child);
  if (parent == null) throw invalidArgType('superCtor', 'Function', parent);
  if (parent.prototype === undefined)
    throw invalidArgType('superCtor.prototype', 'Object', undefined);
  Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

function checkedErrno(errno: unknown): number {
  validateNumber(errno, 'err');
  if (errno >= 0 || !Number.isSafeInteger(errno))
    throw outOfRange('err', 'a negative integer', errno);
  return errno;
}

function originalOf(site: CallSite): CallSite {
  const { originalPosition } = load<typeof import('../internal/source-maps/lookup.ts')>(
    '../internal/source-maps/lookup.ts',
  );
  const original = originalPosition(site.scriptName, site.lineNumber, site.columnNumber);
  if (!original) return site;
  const { file: scriptName, line: lineNumber, column } = original;
  return { ...site, scriptName, lineNumber, columnNumber: column, column };
}

function getCallSites(frameCount: unknown = 10, options: unknown = undefined): CallSite[] {
  if (options === undefined && typeof frameCount === 'object')
    [frameCount, options] = [10, frameCount];
  if (options !== undefined) validateObject(options, 'options');
  const { sourceMap = hasOption('--enable-source-maps') } = (options ?? {}) as {
    sourceMap?: unknown;
  };
  validateBoolean(sourceMap, 'options.sourceMap');
  validateInteger(frameCount, 'frameCount', 1, 200);
  return introspection
    .callSites(frameCount + 1)
    .slice(1)
    .map((site) => Object.setPrototypeOf(sourceMap ? originalOf(site) : site, null));
}

function convertProcessSignalToExitCode(signal: string): number {
  const { signals } = load<typeof import('../internal/os/constants.ts')>(
    '../internal/os/constants.ts',
  ).constants;
  validateOneOf(signal, 'signalCode', Object.keys(signals));
  return 128 + signals[signal];
}

function markPromiseAsHandled(promise: unknown): void {
  if (!types.isPromise(promise)) throw invalidArgType('promise', 'Promise', promise);
  // A rejection that has been reported already is only withdrawn by a real handler.
  Promise.prototype.then.call(promise, undefined, () => {});
}

const abandonedWaits = new FinalizationRegistry<() => void>((stopListening) => stopListening());

/** Holds `resource` weakly, and does not resolve once it has been collected. */
async function aborted(signal: unknown, resource: unknown): Promise<void> {
  validateAbortSignal(signal ?? null, 'signal');
  if (Object(resource) !== resource) throw invalidArgType('resource', 'Object', resource);
  if ((signal as Signal).aborted) return;
  const { onAbort } = load<typeof import('../internal/events/listeners.ts')>(
    '../internal/events/listeners.ts',
  );
  const { promise, resolve } = Promise.withResolvers<void>();
  abandonedWaits.register(
    resource as object,
    onAbort(signal as Signal, () => resolve()),
  );
  return promise;
}

function exceptionWithHostPort(errno: number, syscall: string, address?: string, port?: number) {
  const detail = port ? `${address}:${port}` : (address ?? '');
  return errnoError(errno, syscall, detail, { address, ...(port && { port }) });
}

const extend = (target: object, source: unknown) =>
  typeof source === 'object' ? Object.assign(target, source) : target;

const util = {
  _errnoException: errnoError,
  _exceptionWithHostPort: exceptionWithHostPort,
  _extend: deprecate(
    extend,
    'The `util._extend` API is deprecated. Please use Object.assign() instead.',
    'DEP0060',
  ),
  isArray: deprecate(
    Array.isArray,
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
    'DEP0044',
  ),
  aborted,
  callbackify,
  convertProcessSignalToExitCode,
  debug: debuglog,
  debuglog,
  deprecate,
  getCallSites,
  getSystemErrorMap: () => new Map(systemErrorMap()),
  getSystemErrorName: (errno: number) => errnoName(checkedErrno(errno)),
  getSystemErrorMessage: (errno: number) =>
    systemErrorMap().get(checkedErrno(errno))?.[1] ?? errnoName(errno),
  inherits,
  markPromiseAsHandled,
  promisify,
  toUSVString: (text: unknown) => `${text}`.toWellFormed(),
  types,
  format: (...args: unknown[]) => formatter().format(...args),
  formatWithOptions: (options: object, ...args: unknown[]) =>
    formatter().formatWithOptions(options, ...args),
  isDeepStrictEqual: (a: unknown, b: unknown, skipPrototype?: boolean) =>
    load<typeof import('../internal/assert/compare.ts')>(
      '../internal/assert/compare.ts',
    ).isDeepEqual(a, b, skipPrototype ? 'structural' : 'strict'),
  ...unsupportedFunctions('util', 'debounce throttle setTraceSigInt'),
};

const signals = () =>
  load<typeof import('../internal/clone/node/signals.ts')>('../internal/clone/node/signals.ts');
const mime = () => load<typeof import('../internal/util/mime.ts')>('../internal/util/mime.ts');

defineLazy(util, {
  transferableAbortSignal: () => signals().transferableAbortSignal,
  transferableAbortController: () => signals().transferableAbortController,
  inspect: () => formatter().inspect,
  stripVTControlCharacters: () => formatter().stripVTControlCharacters,
  styleText: () =>
    load<typeof import('../internal/util/style-text.ts')>('../internal/util/style-text.ts')
      .styleText,
  parseArgs: () =>
    load<typeof import('../internal/util/parse-args.ts')>('../internal/util/parse-args.ts')
      .parseArgs,
  parseEnv: () =>
    load<typeof import('../internal/util/parse-env.ts')>('../internal/util/parse-env.ts').parseEnv,
  diff: () => load<typeof import('../internal/assert/diff.ts')>('../internal/assert/diff.ts').diff,
  TextEncoder: () =>
    load<typeof import('../internal/encoding/text-encoder.ts')>(
      '../internal/encoding/text-encoder.ts',
    ).TextEncoder,
  TextDecoder: () =>
    load<typeof import('../internal/encoding/text-decoder.ts')>(
      '../internal/encoding/text-decoder.ts',
    ).TextDecoder,
  MIMEType: () => mime().MIMEType,
  MIMEParams: () => mime().MIMEParams,
});

export default util;
