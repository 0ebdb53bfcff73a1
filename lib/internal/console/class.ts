// `console.Console`, for streams of the program's choice.
import { codedError, incompatibleOptions, invalidArgValue } from '../errors.ts';
import { validateInteger, validateObject } from '../validate.ts';
import { equip, methods, printer } from './methods.ts';
import { Printer, type PrinterOptions } from './printer.ts';
import { type Stream, StreamSink } from './sink.ts';

type Options = PrinterOptions & { stdout: Stream; stderr?: Stream; ignoreErrors?: boolean };

function sinkFor(stream: Stream | undefined, name: string, ignoreErrors: boolean): StreamSink {
  if (typeof stream?.write === 'function') return new StreamSink(stream, ignoreErrors);
  throw codedError(
    TypeError,
    'ERR_CONSOLE_WRITABLE_STREAM',
    `Console expects a writable stream instance for ${name}`,
  );
}

function checkOptions({ colorMode, groupIndentation, inspectOptions }: Options): void {
  if (colorMode !== undefined && typeof colorMode !== 'boolean' && colorMode !== 'auto') {
    throw invalidArgValue('colorMode', colorMode, "must be one of: 'auto', true, false");
  }
  if (groupIndentation !== undefined)
    validateInteger(groupIndentation, 'groupIndentation', 0, 1000);
  if (inspectOptions === undefined) return;
  validateObject(inspectOptions, 'options.inspectOptions');
  const all = inspectOptions instanceof Map ? [...inspectOptions.values()] : [inspectOptions];
  if (colorMode !== undefined && all.some(({ colors }) => colors !== undefined)) {
    throw incompatibleOptions('options.inspectOptions.color', 'colorMode');
  }
}

// Not a class, since programs call it without `new`.
export function Console(this: object, ...args: [Options | Stream, Stream?, boolean?]): unknown {
  if (!Object.prototype.isPrototypeOf.call(Console.prototype, this))
    return Reflect.construct(Console, args);
  const isPositional = !args[0] || typeof (args[0] as Stream).write === 'function';
  const options = (
    isPositional ? { stdout: args[0], stderr: args[1], ignoreErrors: args[2] } : { ...args[0] }
  ) as Options;
  const { stdout, stderr = stdout, ignoreErrors = true } = options;
  const sinks = [sinkFor(stdout, 'stdout', ignoreErrors), sinkFor(stderr, 'stderr', ignoreErrors)];
  checkOptions(options);
  equip(this, new Printer(sinks[0], sinks[1], options), this);
  const hidden = (value: unknown) => ({ value, writable: true, configurable: true });
  return Object.defineProperties(this, {
    _stdout: hidden(stdout),
    _stderr: hidden(stderr),
    _ignoreErrors: hidden(ignoreErrors),
  });
}

Object.assign(Console.prototype, methods);
// The global console counts too, though it does not inherit from this.
Object.defineProperty(Console, Symbol.hasInstance, {
  value: (value: unknown) => printer in Object(value),
});
