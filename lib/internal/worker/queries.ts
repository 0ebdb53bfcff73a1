// What a parent can measure in a worker, even one that is busy.
import { Buffer } from '../buffer/buffer.ts';
import { codedError } from '../errors.ts';
import { utilizationOf } from '../perf/utilization.ts';
import { Queue } from '../queue.ts';
import type { ThreadHandle } from '../threads/thread.ts';
import { type Measurement, ProfileHandle, snapshotFlags, streamOf } from '../v8/measurements.ts';
import { validateNumber, validateObject } from '../validate.ts';

const native = binding<{
  measure(thread: ThreadHandle, what: Measurement, argument: number): void;
  loopTimes(thread: ThreadHandle): [elapsed: number, idle: number] | undefined;
}>('worker');

type CpuUsage = { user: number; system: number };

const notRunning = () => codedError(Error, 'ERR_WORKER_NOT_RUNNING', 'Worker instance not running');

export class Queries {
  #thread: () => ThreadHandle | undefined;
  #awaited = new Queue<PromiseWithResolvers<Uint8Array>>();

  performance = {
    eventLoopUtilization: utilizationOf(() => {
      const thread = this.#thread();
      return thread && native.loopTimes(thread);
    }),
  };

  constructor(thread: () => ThreadHandle | undefined) {
    this.#thread = thread;
  }

  answer(bytes: Uint8Array): void {
    this.#awaited.shift()!.resolve(bytes);
  }

  abandon(): void {
    while (this.#awaited.length > 0) this.#awaited.shift()!.reject(notRunning());
  }

  #bytes(what: Measurement, argument = 0): Promise<Uint8Array> {
    const thread = this.#thread();
    if (thread === undefined) return Promise.reject(notRunning());
    const answer = Promise.withResolvers<Uint8Array>();
    this.#awaited.push(answer);
    native.measure(thread, what, argument);
    return answer.promise;
  }

  async #text(what: Measurement, argument = 0): Promise<string> {
    return Buffer.from((await this.#bytes(what, argument)).buffer).toString();
  }

  #profile(stop: Measurement, id = 0): object {
    let profile: Promise<string> | undefined;
    return new ProfileHandle(() => {
      profile ??= this.#text(stop, id);
      return profile;
    });
  }

  cpuUsage(previous: unknown): Promise<CpuUsage> {
    const since = (previous || { user: 0, system: 0 }) as CpuUsage;
    validateObject(since, 'prev');
    validateNumber(since.user, 'prev.user', 0);
    validateNumber(since.system, 'prev.system', 0);
    const usage = this.#text('cpuUsage').then((text) => {
      const { user, system } = JSON.parse(text) as CpuUsage;
      return { user: user - since.user, system: system - since.system };
    });
    // Asking a worker that is about to exit is no fault, even if nobody awaits the answer.
    usage.catch(() => {});
    return usage;
  }

  async heapStatistics(): Promise<object> {
    const statistics = JSON.parse(await this.#text('heapStatistics'));
    return { ...statistics, does_zap_garbage: statistics.does_zap_garbage !== 0 };
  }

  heapSnapshot(options: unknown): Promise<object> {
    return this.#bytes('heapSnapshot', snapshotFlags(options)).then(streamOf);
  }

  async startCpuProfile(): Promise<object> {
    const id = await this.#text('startCpuProfile');
    if (id === '') throw ProfileHandle.tooMany();
    return this.#profile('stopCpuProfile', Number(id));
  }

  async startHeapProfile(): Promise<object> {
    if ((await this.#text('startHeapProfile')) === '') throw ProfileHandle.alreadyStarted();
    return this.#profile('stopHeapProfile');
  }
}
