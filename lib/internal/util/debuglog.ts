// Logging that NODE_DEBUG switches on.
import { formatter } from '../inspect.ts';
import { process } from '../process/object.ts';
import { emitWarning } from '../process/warnings.ts';
import { type ColorStream, wantsColor } from './colors.ts';

function isEnabled(section: string): boolean {
  return (process.env.NODE_DEBUG ?? '').split(',').some((pattern) => {
    const source = pattern.split('*').map(RegExp.escape).join('.*');
    return pattern !== '' && new RegExp(`^${source}$`, 'i').test(section);
  });
}

function writerFor(section: string): Callback {
  let mustWarn = /^http2?$/i.test(section);
  return (...args) => {
    if (mustWarn) {
      emitWarning(
        `Setting the NODE_DEBUG environment variable to '${section}' can expose sensitive data (such as passwords, tokens and authentication headers) in the resulting log.`,
      );
    }
    mustWarn = false;
    const stream = process.stderr as ColorStream & { write(text: string): void };
    const options = { colors: wantsColor(stream) };
    const { inspect, formatWithOptions } = formatter();
    const text = formatWithOptions(options, ...args);
    stream.write(`${section.toUpperCase()} ${inspect(process.pid, options)}: ${text}\n`);
  };
}

export function debuglog(section: string, onFirstUse?: Callback): Callback {
  const enabled = isEnabled(section);
  const withFlag = (log: Callback) =>
    Object.defineProperty(log, 'enabled', {
      get: () => enabled,
      configurable: true,
      enumerable: true,
    });
  const write = withFlag(enabled ? writerFor(section) : () => {});
  return withFlag((...args) => {
    const announce = onFirstUse;
    onFirstUse = undefined;
    if (typeof announce === 'function') announce(write);
    write(...args);
  });
}
