// `tty.ReadStream` and `tty.WriteStream`.

import { callable } from '../callable.ts';
import { codedError } from '../errors.ts';
import { BlockingHandle, descriptorType } from '../net/descriptor.ts';
import { StreamHandle } from '../net/handle.ts';
import { Socket, type SocketOptions } from '../net/socket.ts';
import { process } from '../process/object.ts';
import { errnoError, errnoOf, failureInfo, wrappingError } from '../system-error.ts';
import { validateInteger } from '../validate.ts';
import { colorDepth, type Env } from './color-depth.ts';

const { windowSize } = binding<{ windowSize(fd: number): [number, number] | number }>('terminal');
const readline = () =>
  load<typeof import('../../node/readline.ts')>('../../node/readline.ts').default;

function validateDescriptor(fd: number): void {
  if (fd >> 0 === fd && fd >= 0) return;
  throw codedError(RangeError, 'ERR_INVALID_FD', `"fd" must be a positive integer: ${fd}`);
}

const initFailed = (errno: number) =>
  wrappingError(
    'ERR_TTY_INIT_FAILED',
    'TTY initialization failed',
    failureInfo(errno, 'uv_tty_init'),
  );

class ReadMembers extends Socket {
  declare isRaw: boolean;
  declare isTTY: boolean;

  setRawMode(mode: unknown): this {
    const status = this._handle?.setRawMode(Boolean(mode));
    if (status) this.emit('error', errnoError(status, 'setRawMode'));
    else this.isRaw = Boolean(mode);
    return this;
  }
}

export const ReadStream = callable(
  'ReadStream',
  ReadMembers,
  function (fd: number, options?: SocketOptions) {
    validateDescriptor(fd);
    const handle = StreamHandle.adopt(fd);
    if (typeof handle === 'number') throw initFailed(handle);
    // Nothing is read ahead, so keys that this program has not asked for go to the next one.
    Socket.call(this, { readableHighWaterMark: 0, manualStart: true, handle, ...options });
    this.isRaw = false;
    this.isTTY = true;
  },
);

class WriteMembers extends Socket {
  declare isTTY: boolean;
  declare columns: number;
  declare rows: number;

  getColorDepth(env: Env = process.env): number {
    return colorDepth(env);
  }

  hasColors(count?: number | Env, env?: Env): boolean {
    if (
      env === undefined &&
      (count === undefined || (typeof count === 'object' && count !== null))
    ) {
      return colorDepth(count ?? process.env) >= 4;
    }
    validateInteger(count, 'count', 2);
    return count <= 2 ** colorDepth(env ?? process.env);
  }

  getWindowSize(): [number, number] {
    return [this.columns, this.rows];
  }

  _refreshSize(): void {
    const size = windowSize(this._handle?.fd ?? -1);
    if (typeof size === 'number') {
      this.emit('error', errnoError(size, 'getWindowSize'));
    } else if (size[0] !== this.columns || size[1] !== this.rows) {
      [this.columns, this.rows] = size;
      this.emit('resize');
    }
  }

  cursorTo(x: number, y?: number, callback?: Callback): boolean {
    return readline().cursorTo(this, x, y, callback);
  }

  moveCursor(dx: number, dy: number, callback?: Callback): boolean {
    return readline().moveCursor(this, dx, dy, callback);
  }

  clearLine(direction: number, callback?: Callback): boolean {
    return readline().clearLine(this, direction, callback);
  }

  clearScreenDown(callback?: Callback): boolean {
    return readline().clearScreenDown(this, callback);
  }
}
WriteMembers.prototype.isTTY = true;

export const WriteStream = callable('WriteStream', WriteMembers, function (fd: number) {
  validateDescriptor(fd);
  if (['FILE', 'UNKNOWN'].includes(descriptorType(fd))) throw initFailed(errnoOf('EINVAL'));
  Socket.call(this, { handle: new BlockingHandle(fd), readable: false });
  const size = windowSize(fd);
  if (typeof size !== 'number') [this.columns, this.rows] = size;
});
