// Streams on descriptors that are already open.
import { utf8 } from '../buffer/codecs.ts';
import { codedError } from '../errors.ts';
import { writeFully } from '../output.ts';
import { errnoError } from '../system-error.ts';
import { type Data, StreamHandle } from './handle.ts';

export const { descriptorType } = binding<{
  descriptorType(fd: number): 'TTY' | 'FILE' | 'PIPE' | 'TCP' | 'UDP' | 'UNKNOWN';
}>('terminal');

export function openSocketHandle(fd: number): StreamHandle {
  const type = descriptorType(fd);
  if (type !== 'PIPE' && type !== 'TCP') {
    throw codedError(TypeError, 'ERR_INVALID_FD_TYPE', `Unsupported fd type: ${type}`);
  }
  const handle = StreamHandle.adopt(fd);
  if (typeof handle === 'number') throw errnoError(handle, 'open');
  return handle;
}

/** Writes everything before it returns, so that no way of ending the program can lose output. */
export class BlockingHandle extends StreamHandle {
  #fd: number;
  #written = 0;

  constructor(fd: number) {
    super();
    this.#fd = fd;
  }

  override write(data: Data): number {
    this.#written += typeof data === 'string' ? utf8.byteLength(data) : data.length;
    return writeFully(this.#fd, data);
  }

  override writeMany(data: Data[]): number {
    return data.reduce((status, each) => status || this.write(each), 0);
  }

  /** Programs ask for this where Node's writes would otherwise be queued. */
  setBlocking(): number {
    return 0;
  }

  override get bytesWritten(): number {
    return this.#written;
  }

  override get fd(): number {
    return this.#fd;
  }
}
