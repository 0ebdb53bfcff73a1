// `process.emitWarning`, and the listener that prints warnings.
import { invalidArgType } from '../errors.ts';
import { hasOption, optionValues } from '../launch.ts';
import { nextTick } from '../loop/ticks.ts';
import { validateString } from '../validate.ts';
import { process } from './object.ts';

type Warning = Error & { code?: string; detail?: string };
type Options = { type?: unknown; code?: unknown; detail?: unknown; ctor?: unknown };

function readOptions(type: unknown, code: unknown, ctor: unknown): Options {
  if (type !== null && typeof type === 'object' && !Array.isArray(type)) return type;
  if (typeof type === 'function') return { ctor: type };
  return typeof code === 'function' ? { type, ctor: code } : { type, code, ctor };
}

export function emitWarning(
  message: unknown,
  type?: unknown,
  code?: unknown,
  ctor?: unknown,
): void {
  const options = readOptions(type, code, ctor);
  if (options.type !== undefined) validateString(options.type, 'type');
  if (options.code !== undefined) validateString(options.code, 'code');
  let warning = message as Warning;
  if (typeof message === 'string') {
    warning = new Error(message);
    warning.name = options.type || 'Warning';
    if (options.code !== undefined) warning.code = options.code;
    if (typeof options.detail === 'string') warning.detail = options.detail;
    Error.captureStackTrace(warning, options.ctor ?? emitWarning);
  } else if (!(message instanceof Error)) {
    throw invalidArgType('warning', ['Error', 'string'], message);
  }
  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  nextTick(() => {
    if (isDeprecation && process.throwDeprecation) throw warning;
    process.emit('warning', warning);
  });
}

let hinted = false;

export function printWarning(warning: Warning): void {
  if (!(warning instanceof Error)) return;
  if (hasOption('--no-warnings') || process.env.NODE_NO_WARNINGS === '1') return;
  const disabled = optionValues('--disable-warning');
  if (disabled.includes(warning.name) || disabled.includes(warning.code!)) return;
  const isDeprecation = warning.name === 'DeprecationWarning';
  const traced = hasOption('--trace-warnings') || (isDeprecation && process.traceDeprecation);
  const lines = [
    `(node:${process.pid}) ${warning.code ? `[${warning.code}] ` : ''}${traced ? warning.stack : warning}`,
  ];
  if (typeof warning.detail === 'string') lines.push(warning.detail);
  if (!traced && !hinted) {
    hinted = true;
    const flag = isDeprecation ? '--trace-deprecation' : '--trace-warnings';
    lines.push(`(Use \`bucle ${flag} ...\` to show where the warning was created)`);
  }
  load<typeof import('../console/global.ts')>('../console/global.ts').console.error(
    lines.join('\n'),
  );
}
