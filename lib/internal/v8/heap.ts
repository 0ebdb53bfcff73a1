// What `node:v8` tells of this thread's heap, and its profiles.
import { loadPublic } from '../../boot.ts';
import { Buffer } from '../buffer/buffer.ts';
import { invalidArgValue } from '../errors.ts';
import { inspect } from '../inspect.ts';
import { process } from '../process/object.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateFunction, validateObject, validateString } from '../validate.ts';
import { identity } from '../worker/identity.ts';
import { type Measurement, ProfileHandle, snapshotFlags, streamOf } from './measurements.ts';

const native = binding<{
  measure(what: Measurement, argument: number): Uint8Array;
  codeStatistics(): object;
  heirsOf(prototype: object): object[];
  setFlags(flags: string): void;
  versionTag(): number;
  isOneByte(text: string): boolean;
}>('heap');

const measure = (what: Measurement, argument = 0): string =>
  Buffer.from(native.measure(what, argument).buffer).toString();

let snapshotsWritten = 0;
let warnedOfQueries = false;

function defaultSnapshotName(): string {
  const now = new Date();
  const digits = (...parts: number[]) => parts.map((part) => `${part}`.padStart(2, '0')).join('');
  const date = digits(now.getFullYear(), now.getMonth() + 1, now.getDate());
  const time = digits(now.getHours(), now.getMinutes(), now.getSeconds());
  const number = `${++snapshotsWritten}`.padStart(3, '0');
  return `Heap.${date}.${time}.${process.pid}.${identity.threadId}.${number}.heapsnapshot`;
}

/** On this thread a profile is handed over once, and is not kept. */
function profileHandle(stop: () => string): object {
  let running = true;
  return new ProfileHandle(() => {
    const profile = running ? stop() : undefined;
    running = false;
    return profile;
  });
}

export const heapFunctions = {
  getHeapStatistics: (): object => JSON.parse(measure('heapStatistics')),
  getHeapSpaceStatistics: (): object[] => JSON.parse(measure('heapSpaces')),
  getHeapCodeStatistics: (): object => native.codeStatistics(),
  cachedDataVersionTag: (): number => native.versionTag(),

  getHeapSnapshot: (options?: unknown): object =>
    streamOf(native.measure('heapSnapshot', snapshotFlags(options))),

  writeHeapSnapshot(file: unknown = defaultSnapshotName(), options: unknown = undefined): unknown {
    const flags = snapshotFlags(options);
    const fs = loadPublic('fs') as Record<'openSync' | 'writeFileSync' | 'closeSync', Callback>;
    // Opened first, since a snapshot takes too long to waste on a wrong path.
    const fd = fs.openSync(file, 'w', 0o600);
    try {
      fs.writeFileSync(fd, native.measure('heapSnapshot', flags));
    } finally {
      fs.closeSync(fd);
    }
    return file;
  },

  startCpuProfile(): object {
    const id = measure('startCpuProfile');
    if (id === '') throw ProfileHandle.tooMany();
    return profileHandle(() => measure('stopCpuProfile', Number(id)));
  },

  startHeapProfile(): object {
    if (measure('startHeapProfile') === '') throw ProfileHandle.alreadyStarted();
    return profileHandle(() => measure('stopHeapProfile'));
  },

  queryObjects(Class: unknown, options: unknown = {}): number | string[] {
    validateFunction(Class, 'constructor');
    validateObject(options, 'options');
    const { format = 'count' } = options as { format?: unknown };
    if (format !== 'count' && format !== 'summary') throw invalidArgValue('options.format', format);
    if (!warnedOfQueries) {
      warnedOfQueries = true;
      const warning = 'v8.queryObjects() is an experimental feature and might change at any time';
      emitWarning(warning, 'ExperimentalWarning');
    }
    const heirs = native.heirsOf(Class.prototype ?? {});
    return format === 'count' ? heirs.length : heirs.map((heir) => inspect(heir, { depth: 0 }));
  },

  setFlagsFromString(flags: unknown): void {
    validateString(flags, 'flags');
    native.setFlags(flags);
  },

  isStringOneByteRepresentation(content: unknown): boolean {
    validateString(content, 'content');
    return native.isOneByte(content);
  },
};
