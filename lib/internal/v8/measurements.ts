// Profiles and snapshots, as `node:v8` takes them here and a `Worker` takes them of its thread.
import { Buffer } from '../buffer/buffer.ts';
import { codedError } from '../errors.ts';
import { validateBoolean, validateObject } from '../validate.ts';

/** Each gives text, mostly JSON. src/node/v8/measurements.cpp has the same list. */
export type Measurement =
  | 'cpuUsage'
  | 'heapStatistics'
  | 'heapSpaces'
  | 'heapSnapshot'
  | 'startCpuProfile'
  | 'stopCpuProfile'
  | 'startHeapProfile'
  | 'stopHeapProfile';

/** The options of a heap snapshot, as the argument of its measurement. */
export function snapshotFlags(options: unknown = {}): number {
  validateObject(options, 'options');
  const { exposeInternals = false, exposeNumericValues = false } = options as Record<
    string,
    unknown
  >;
  validateBoolean(exposeInternals, 'options.exposeInternals');
  validateBoolean(exposeNumericValues, 'options.exposeNumericValues');
  return (exposeInternals ? 1 : 0) | (exposeNumericValues ? 2 : 0);
}

export function streamOf(bytes: Uint8Array): object {
  const { Readable } = load<typeof import('../../node/stream.ts')>('../../node/stream.ts').default;
  const stream = new Readable({ read() {} });
  stream.push(Buffer.from(bytes.buffer));
  stream.push(null);
  return stream;
}

export class ProfileHandle<Profile> {
  #stop: () => Profile;

  constructor(stop: () => Profile) {
    this.#stop = stop;
  }

  static tooMany(): Error {
    return codedError(Error, 'ERR_CPU_PROFILE_TOO_MANY', 'There are too many CPU profiles');
  }

  static alreadyStarted(): Error {
    const message = 'A heap profile has been started already';
    return codedError(Error, 'ERR_HEAP_PROFILE_HAVE_BEEN_STARTED', message);
  }

  stop(): Profile {
    return this.#stop();
  }

  [Symbol.dispose](): void {
    this.stop();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop();
  }
}
