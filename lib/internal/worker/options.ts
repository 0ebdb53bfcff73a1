// Checks the arguments of `new Worker`.
import { codedError, invalidArgType, invalidArgValue } from '../errors.ts';
import { resolve } from '../path/posix.ts';
import { validateArray, validateObject, validateString } from '../validate.ts';
import { SHARE_ENV } from './identity.ts';
import type { ResourceLimits, Setup } from './protocol.ts';

export interface WorkerOptions {
  argv?: unknown[];
  env?: unknown;
  eval?: boolean;
  execArgv?: unknown[];
  name?: string;
  resourceLimits?: Partial<ResourceLimits>;
  stdin?: boolean;
  stdout?: boolean;
  stderr?: boolean;
  trackUnmanagedFds?: boolean;
  transferList?: unknown;
  workerData?: unknown;
}

const URL_HINTS = [
  ['file://', 'file:// URLs'],
  ['data:text/javascript', 'data: URLs'],
];

export function programOf(filename: unknown, isSource: boolean): Setup['program'] {
  if (isSource) {
    if (typeof filename === 'string') return { source: filename };
    throw invalidArgValue('options.eval', true, "must be false when 'filename' is not a string");
  }
  if (typeof filename !== 'string') {
    const { isURL, fileURLToPath } =
      load<typeof import('../url/file-url.ts')>('../url/file-url.ts');
    if (!isURL(filename)) throw invalidArgType('filename', ['string', 'URL'], filename);
    const url = filename as { protocol: string; href: string };
    return { file: url.protocol === 'data:' ? url.href : fileURLToPath(filename) };
  }
  if (/^\.{0,2}\//.test(filename)) return { file: resolve(filename) };
  const urls = URL_HINTS.find(([prefix]) => filename.startsWith(prefix))?.[1];
  const message =
    "A worker's file must be an absolute path, or a relative one that starts with './' or '../'." +
    `${urls ? ` Wrap ${urls} with \`new URL\`.` : ''} Received "${filename}"`;
  throw codedError(TypeError, 'ERR_WORKER_PATH', message);
}

export function stringsOf(list: unknown, name: string): string[] | undefined {
  if (!list) return undefined;
  validateArray(list, name);
  return Array.from(list, String);
}

export function nameOf({ name }: WorkerOptions): string {
  if (!name) return '';
  validateString(name, 'options.name');
  return name.trim();
}

/** Names and values in turn. Undefined if the worker copies or shares its parent's. */
export function variablesOf({ env }: WorkerOptions): string[] | undefined {
  if (env === undefined || env === null || env === SHARE_ENV) return undefined;
  if (typeof env !== 'object') {
    const allowed = ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'];
    throw invalidArgType('options.env', allowed, env);
  }
  return Object.entries(env).flatMap(([name, value]) => [name, `${value}`]);
}

const native = binding<{ limits(...asked: (number | undefined)[]): ResourceLimits }>('worker');

/** What is asked for, within what the engine can run on, and the defaults for the rest. */
export function limitsOf({ resourceLimits }: WorkerOptions): ResourceLimits {
  const asked = resourceLimits ?? {};
  validateObject(asked, 'options.resourceLimits');
  const { maxYoungGenerationSizeMb, maxOldGenerationSizeMb, codeRangeSizeMb, stackSizeMb } = asked;
  return native.limits(
    ...[maxYoungGenerationSizeMb, maxOldGenerationSizeMb, codeRangeSizeMb, stackSizeMb].map(
      (size) => (typeof size === 'number' && size >= 0 ? size : undefined),
    ),
  );
}
