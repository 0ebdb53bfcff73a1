// Where a console's text goes.
import { writeFully } from '../output.ts';

import { process } from '../process/object.ts';
import { type ColorStream, terminalColorDepth, wantsColor } from '../util/colors.ts';

export interface Stream extends ColorStream {
  write(text: string, done?: (error?: Error | null) => void): unknown;
  once?(event: string, listener: Callback): unknown;
  listenerCount?(event: string): number;
  _writableState?: { errorEmitted: boolean };
}

const { isTerminal } = binding<{ isTerminal(fd: number): boolean }>('output');
const ignore = () => {};

export class StreamSink {
  stream: Stream | undefined;
  readonly #ignoreErrors: boolean;

  constructor(stream: Stream | undefined, ignoreErrors: boolean) {
    this.stream = stream;
    this.#ignoreErrors = ignoreErrors;
  }

  /** The stream is about to emit this error, which would be fatal with no listener. */
  readonly #afterWrite = (error?: Error | null) => {
    const stream = this.stream!;
    if (error && !stream._writableState?.errorEmitted && stream.listenerCount?.('error') === 0) {
      stream.once!('error', ignore);
    }
  };

  write(text: string): void {
    if (!this.#ignoreErrors) {
      this.stream!.write(text);
      return;
    }
    try {
      this.stream!.write(text, this.#afterWrite);
    } catch (error) {
      if (error instanceof RangeError && error.message.includes('call stack')) throw error;
    }
  }

  get isTerminal(): boolean {
    return Boolean(this.stream!.isTTY);
  }

  get hasColor(): boolean {
    return wantsColor(this.stream);
  }
}

/** Writes straight to its descriptor until the program has a stream for it. */
class StandardSink extends StreamSink {
  readonly #fd: number;
  #hasColor: boolean | undefined;

  constructor(fd: number) {
    super(undefined, true);
    this.#fd = fd;
  }

  override write(text: string): void {
    if (this.stream) super.write(text);
    else writeFully(this.#fd, text);
  }

  override get isTerminal(): boolean {
    return this.stream ? super.isTerminal : isTerminal(this.#fd);
  }

  override get hasColor(): boolean {
    if (this.stream) return super.hasColor;

    this.#hasColor ??= wantsColor({ isTTY: this.isTerminal, getColorDepth: terminalColorDepth });
    return this.#hasColor;
  }

  /** For `console._stdout` and `console._stderr`. */
  expose(): Stream | undefined {
    return this.stream ?? (process[this.#fd === 1 ? 'stdout' : 'stderr'] as Stream | undefined);
  }
}

export const standardSinks = { stdout: new StandardSink(1), stderr: new StandardSink(2) };

/** Whoever makes `process.stdout` or `process.stderr` says so here: programs replace its `write`. */
export function logThrough(name: 'stdout' | 'stderr', stream: Stream): void {
  standardSinks[name].stream ??= stream;
}
