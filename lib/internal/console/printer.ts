// The state of one console, and the way from arguments to lines.
import { changedInspectDefaults, formatter } from '../inspect.ts';
import type { StreamSink } from './sink.ts';

export interface PrinterOptions {
  colorMode?: boolean | 'auto';
  inspectOptions?: { colors?: boolean } | Map<unknown, { colors?: boolean }>;
  groupIndentation?: number;
}

/** What `format` would give, if the values are simple enough to do without it. */
function formatPlain(args: unknown[]): string | undefined {
  if (typeof args[0] === 'string' && args[0].includes('%')) return undefined;
  let line = '';
  for (let index = 0; index < args.length; index++) {
    const value = args[index];
    const type = typeof value;
    if (type === 'number') {
      if (changedInspectDefaults()?.numericSeparator || Object.is(value, -0)) return undefined;
    } else if (type !== 'string' && type !== 'boolean' && value != null) return undefined;
    line = index === 0 ? `${value}` : `${line} ${value}`;
  }
  return line;
}

export class Printer {
  readonly out: StreamSink;
  readonly error: StreamSink;
  readonly counts = new Map<string, number>();
  readonly times = new Map<string, number>();
  readonly #options: PrinterOptions;
  #indent = '';

  constructor(out: StreamSink, error: StreamSink, options: PrinterOptions = {}) {
    this.out = out;
    this.error = error;
    this.#options = options;
  }

  inspectOptions(sink: StreamSink): { colors?: boolean } {
    const { colorMode = 'auto', inspectOptions } = this.#options;
    const colors = colorMode === 'auto' ? sink.hasColor : colorMode;
    const given = inspectOptions instanceof Map ? inspectOptions.get(sink.stream) : inspectOptions;
    if (given) return { ...given, colors: given.colors ?? colors };
    return colors ? { colors } : {};
  }

  format(sink: StreamSink, args: unknown[]): string {
    if (args.length === 1 && typeof args[0] === 'string') return args[0];
    const options = this.inspectOptions(sink);
    const isStyled =
      this.#options.inspectOptions || options.colors || changedInspectDefaults()?.colors;
    return (
      (isStyled ? undefined : formatPlain(args)) ?? formatter().formatWithOptions(options, ...args)
    );
  }

  writeLine(sink: StreamSink, text: string): void {
    const indent = this.#indent;
    sink.write(`${indent === '' ? text : indent + text.replaceAll('\n', `\n${indent}`)}\n`);
  }

  print(sink: StreamSink, args: unknown[]): void {
    this.writeLine(sink, this.format(sink, args));
  }

  changeDepth(levels: 1 | -1): void {
    const width = this.#indent.length + levels * (this.#options.groupIndentation ?? 2);
    this.#indent = ' '.repeat(Math.max(width, 0));
  }
}
