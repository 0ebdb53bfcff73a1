// The main thread's standard streams, each of the kind that suits what it is connected to.
import { nextTick } from '../loop/ticks.ts';
import { BlockingHandle, descriptorType } from '../net/descriptor.ts';
import type { Socket } from '../net/socket.ts';
import { writeFully } from '../output.ts';
import type { Writable, WriteCallback } from '../streams/types.ts';
import { fileError } from '../system-error.ts';
import { process } from './object.ts';

const sockets = () => load<typeof import('../net/socket.ts')>('../net/socket.ts');
const terminals = () => load<typeof import('../../node/tty.ts')>('../../node/tty.ts').default;

function fileOutput(fd: number): Writable {
  const { Writable } = load<typeof import('../streams/writable.ts')>('../streams/writable.ts');
  return new Writable({
    write(chunk, _encoding, done) {
      const status = writeFully(fd, chunk);
      done(status < 0 ? fileError(status, 'write') : undefined);
    },
  });
}

function terminalOutput(fd: number): Writable {
  const stream = new (terminals().WriteStream)(fd);
  process.on('SIGWINCH', () => stream._refreshSize());
  return stream;
}

/** A standard stream outlives `end` and `destroy`, since the rest of the program still needs it. */
function surviveDestroy(this: Writable, error: Error | null, done: WriteCallback): void {
  done(error);
  this._undestroy();
  if (!this._writableState.emitClose) nextTick(() => this.emit('close'));
}

export function openOutput(fd: number): Writable {
  const type = descriptorType(fd);
  let stream: Writable;
  if (type === 'TTY') stream = terminalOutput(fd);
  else if (type !== 'PIPE' && type !== 'TCP') stream = fileOutput(fd);
  else stream = new (sockets().Socket)({ handle: new BlockingHandle(fd), readable: false });
  const _type = { TTY: 'tty', PIPE: 'pipe', TCP: 'pipe' }[type as string] ?? 'fs';
  const destroySoon = stream.destroy;
  return Object.assign(stream, {
    fd,
    _type,
    _isStdio: true,
    _destroy: surviveDestroy,
    destroySoon,
  });
}

/** Paused input must not hold the loop, though a stream would go on reading until it was full. */
function stopReadingWhenPaused(input: Socket): Socket {
  return input.on('pause', () =>
    nextTick(() => {
      if (input.readableFlowing || !input._handle?.reading) return;
      input._handle.readStop();
      input._readableState.reading = false;
    }),
  );
}

function inputOfType(type: string): object {
  if (type === 'TTY') return stopReadingWhenPaused(new (terminals().ReadStream)(0));
  if (type === 'FILE') {
    const fs = load<typeof import('../../node/fs.ts')>('../../node/fs.ts').default;
    return fs.createReadStream('', { fd: 0, autoClose: false });
  }
  const isChannel = (process.channel as { fd: number } | undefined)?.fd === 0;
  if ((type === 'PIPE' || type === 'TCP') && !isChannel) {
    const socket = new (sockets().Socket)({ fd: 0, writable: false, manualStart: true });
    return stopReadingWhenPaused(socket);
  }
  const { Readable } = load<typeof import('../streams/readable.ts')>('../streams/readable.ts');
  const empty = new Readable({ read() {} });
  empty.push(null);
  return empty;
}

export function openInput(): object {
  return Object.assign(inputOfType(descriptorType(0)), { fd: 0 });
}
