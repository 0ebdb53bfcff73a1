import { defineLazy } from '../internal/lazy.ts';

type Streams = typeof import('../internal/tty/streams.ts');

const { descriptorType } = binding<{ descriptorType(fd: number): string }>('terminal');
const streams = () => load<Streams>('../internal/tty/streams.ts');

function isatty(fd: number): boolean {
  return Number.isInteger(fd) && fd >= 0 && fd < 2 ** 31 && descriptorType(fd) === 'TTY';
}

// Most programs only ask `isatty`, and need not load streams for that.
const tty = { isatty } as Streams & { isatty: typeof isatty };
defineLazy(tty, {
  ReadStream: () => streams().ReadStream,
  WriteStream: () => streams().WriteStream,
});

export default tty;
