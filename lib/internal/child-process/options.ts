import { invalidArgType, invalidArgValue } from '../errors.ts';
import { toPath } from '../fs/arguments.ts';
import { process } from '../process/object.ts';
import { toSignal } from '../process/signals.ts';
import { emitWarning } from '../process/warnings.ts';
import {
  refuseNullBytes,
  type Signal,
  validateBoolean,
  validateFunction,
  validateInt32,
  validateInteger,
  validateNumber,
  validateObject,
  validateString,
} from '../validate.ts';
import type { Launch } from './native.ts';

export interface Options {
  cwd?: unknown;
  env?: Record<string, unknown>;
  argv0?: string;
  shell?: boolean | string;
  stdio?: unknown;
  detached?: boolean;
  uid?: number;
  gid?: number;
  serialization?: string;
  windowsHide?: boolean;
  windowsVerbatimArguments?: boolean;
  timeout?: number;
  killSignal?: string | number;
  signal?: Signal;
  maxBuffer?: number;
  encoding?: string | null;
  input?: unknown;
}

export const DEFAULT_MAX_BUFFER = 1024 * 1024;

/** Without a prototype, so that a polluted `Object.prototype` cannot choose the shell or folder. */
export function ownOptions<Own extends object>(...sources: (Own | null | undefined)[]): Own {
  return Object.assign(Object.create(null), ...sources);
}

function validateText(value: unknown, name: string): asserts value is string {
  validateString(value, name);
  refuseNullBytes(value, name);
}

/** Checks the limits on a child, and returns the signal that enforces them. */
export function validateLimits({ timeout, maxBuffer, killSignal }: Options): number {
  if (timeout != null) validateInteger(timeout, 'timeout', 0);
  if (maxBuffer != null) validateNumber(maxBuffer, 'options.maxBuffer', 0);
  if (killSignal != null && typeof killSignal !== 'string' && typeof killSignal !== 'number') {
    throw invalidArgType('options.killSignal', ['string', 'number'], killSignal);
  }
  return toSignal(killSignal ?? 'SIGTERM');
}

function validateSettings(options: Options): void {
  for (const key of ['detached', 'windowsHide', 'windowsVerbatimArguments'] as const) {
    if (options[key] != null) validateBoolean(options[key], `options.${key}`);
  }
  for (const key of ['uid', 'gid'] as const) {
    if (options[key] != null) validateInt32(options[key], `options.${key}`);
  }
  const { shell, argv0 } = options;
  if (shell != null && typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw invalidArgType('options.shell', ['boolean', 'string'], shell);
  }
  refuseNullBytes(shell, 'options.shell');
  if (argv0 != null) validateText(argv0, 'options.argv0');
}

function toEnvPairs(env: Record<string, unknown>): string[] {
  const pairs: string[] = [];
  // Inherited names count, since programs write `Object.create(process.env)`.
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    refuseNullBytes(name, `options.env['${name}']`);
    refuseNullBytes(`${value}`, `options.env['${name}']`);
    pairs.push(`${name}=${value}`);
  }
  return pairs;
}

let warnedOfJoining = false;

function toShellCommand(file: string, args: string[]): string {
  if (args.length > 0 && !warnedOfJoining) {
    warnedOfJoining = true;
    const risk =
      'Passing args to a child process with shell option true can lead to security vulnerabilities, as the arguments are not escaped, only concatenated.';
    emitWarning(risk, 'DeprecationWarning', 'DEP0190');
  }
  return [file, ...args].join(' ');
}

/** Reads `(file, args?, options?)`. */
export function toLaunch(file: unknown, second: unknown, third: unknown): Options & Launch {
  validateText(file, 'file');
  if (file === '') throw invalidArgValue('file', file, 'cannot be empty');
  if (second != null && typeof second !== 'object') throw invalidArgType('args', 'object', second);
  const skipsArgs = second != null && !Array.isArray(second);
  const args = Array.isArray(second) ? Array.from(second, (each) => `${each}`) : [];
  for (const [index, each] of args.entries()) refuseNullBytes(each, `args[${index}]`);
  const given = skipsArgs ? second : third;
  if (given !== undefined) validateObject(given, 'options');
  const options = ownOptions<Options>(given);
  const cwd = options.cwd == null ? undefined : `${toPath(options.cwd, 'options.cwd')}`;
  validateSettings(options);

  const { shell, argv0 } = options;
  const program = shell === true ? '/bin/sh' : shell || file;
  return Object.assign(options, {
    file: program,
    args: [argv0 ?? program, ...(shell ? ['-c', toShellCommand(file, args)] : args)],
    envPairs: toEnvPairs(options.env || process.env),
    cwd,
  });
}

/** Reads `(args?, options?, callback?)`. */
export function toFileArguments(rest: unknown[]): [unknown[], Options, Callback | undefined] {
  const queue = [...rest];
  const args = Array.isArray(queue[0]) || queue[0] == null ? queue.shift() : undefined;
  if (args === undefined && queue[0] != null && !['object', 'function'].includes(typeof queue[0])) {
    throw invalidArgType(rest[0] == null ? 'options' : 'args', 'object', queue[0]);
  }
  const options = typeof queue[0] === 'function' ? undefined : queue.shift();
  if (options != null) validateObject(options, 'options');
  const [callback] = queue;
  if (callback != null) validateFunction(callback, 'callback');
  return [(args ?? []) as unknown[], ownOptions<Options>(options), callback ?? undefined];
}

/** For `exec` and `execSync`. */
export function withShell(command: unknown, given: unknown): Options {
  validateText(command, 'command');
  const options = ownOptions(given as Options);
  if (typeof options.shell !== 'string') options.shell = true;
  return options;
}
