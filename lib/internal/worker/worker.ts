// `Worker`, the parent's side of a thread.
import { isLoaded } from '../../boot.ts';
import { nameNextCallback, naming } from '../async-hooks/naming.ts';
import type { PortHandle } from '../clone/kinds.ts';
import { LooseEnd } from '../clone/node-kinds.ts';
import { toTransferList } from '../clone/structured-clone.ts';
import { codedError } from '../errors.ts';
import { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { env } from '../process/env.ts';
import { process } from '../process/object.ts';
import { createChannel, Endpoint } from '../threads/endpoint.ts';
import { nativeThreads, type ThreadHandle, type ThreadListener } from '../threads/thread.ts';
import { identity, SHARE_ENV } from './identity.ts';
import {
  limitsOf,
  nameOf,
  programOf,
  stringsOf,
  variablesOf,
  type WorkerOptions,
} from './options.ts';
import type { ResourceLimits, Setup, ToParent } from './protocol.ts';
import { routes } from './routes.ts';
import { WorkerStreams } from './streams.ts';

const native = binding<{
  start(
    name: string,
    end: PortHandle,
    limits: number[],
    execArgv: string[] | undefined,
    nodeOptions: string | undefined,
    variables: string[] | boolean,
    listener: ThreadListener,
  ): ThreadHandle;
}>('worker');

const queries = () => load<typeof import('./queries.ts')>('./queries.ts');
type Queries = InstanceType<ReturnType<typeof queries>['Queries']>;

const running = new Set<() => void>();

/** This thread has stopped, and its workers too. What they printed must still come out. */
export function flushWorkers(): void {
  for (const flush of running) flush();
}

/** What `async_hooks` shows of a worker. */
class WorkerResource {
  referenced: boolean | undefined = true;

  hasRef(): boolean | undefined {
    return this.referenced;
  }
}

export class Worker extends EventEmitter {
  #thread: ThreadHandle | undefined;
  #threadId: number;
  #name: string;
  #limits: ResourceLimits;
  #control: Endpoint;
  #public: Endpoint;
  #streams: WorkerStreams;
  #queries: Queries | undefined;
  #resource = new WorkerResource();
  #flush = () => this.#streams.flush();

  constructor(filename: unknown, options: WorkerOptions = {}) {
    super();
    const execArgv = stringsOf(options.execArgv, 'options.execArgv');
    const argv = stringsOf(options.argv, 'options.argv') ?? [];
    const program = programOf(filename, Boolean(options.eval));
    const variables = variablesOf(options);
    const transfer = toTransferList(options.transferList) ?? [];
    this.#name = nameOf(options);
    this.#limits = limitsOf(options);
    this.#threadId = nativeThreads.nextId();

    // The loop visits these in the order in which they are made: `online` precedes any message.
    const [controlHandle, controlForWorker] = createChannel();
    const [publicHandle, publicForWorker] = createChannel();
    this.#control = new Endpoint(controlHandle, {
      message: (news) => this.#hear(news as ToParent),
    });
    this.#public = this.#openPublicPort(publicHandle);
    this.#streams = new WorkerStreams(this.#control, options);
    const publicEnd = new LooseEnd(publicForWorker);
    const setup: Setup = {
      threadId: this.#threadId,
      threadName: this.#name,
      program,
      argv,
      workerData: options.workerData,
      environmentData: identity.environmentData,
      resourceLimits: this.#limits,
      hasStdin: Boolean(options.stdin),
      tracksDescriptors: options.trackUnmanagedFds ?? true,
      publicEnd,
    };
    const nodeOptions = variables && (options.env as typeof env).NODE_OPTIONS;
    try {
      this.#control.post(setup, [publicEnd, ...transfer]);
      nameNextCallback('WORKER', this.#resource);
      this.#thread = native.start(
        `worker ${this.#threadId}${this.#name && ` (${this.#name})`}`,
        controlForWorker,
        Object.values(this.#limits),
        execArgv,
        nodeOptions && nodeOptions !== env.NODE_OPTIONS ? `${nodeOptions}` : undefined,
        variables ?? options.env === SHARE_ENV,
        (news, outOfMemory) => {
          if (typeof news === 'number') this.#exited(news, outOfMemory!);
          else this.#queries!.answer(news);
        },
      );
    } catch (error) {
      this.#control.close();
      this.#public.close();
      throw error;
    }
    this.#control.setStarted(true);
    running.add(this.#flush);
    routes.add(this.#threadId, this.#control);
    nextTick(() => process.emit('worker', this));
    if (isLoaded('node/diagnostics_channel')) {
      const channels = load<typeof import('../../node/diagnostics_channel.ts')>(
        '../../node/diagnostics_channel.ts',
      ).default;
      channels.channel('worker_threads').publish({ worker: this });
    }
  }

  #openPublicPort(handle: PortHandle): Endpoint {
    const resource = { hasRef: () => endpoint?.hasRef() ?? false };
    let endpoint: Endpoint | undefined;
    nameNextCallback('MESSAGEPORT', resource);
    endpoint = new Endpoint(handle, {
      message: (data) => this.emit('message', data),
      error: (error) => this.emit('messageerror', error),
      close: () => naming.finished(resource),
    });
    endpoint.setStarted(true);
    const follow = (heard: boolean) => (name: unknown) => {
      if (name !== 'message' || this.listenerCount('message') > 0) return;
      endpoint.setReferenced(heard);
      endpoint.setStarted(heard);
    };
    this.on('newListener', follow(true)).on('removeListener', follow(false));
    return endpoint;
  }

  #hear(news: ToParent): void {
    switch (news.type) {
      case 'online':
        this.emit('online');
        break;
      case 'error':
        this.emit(
          'error',
          load<typeof import('./errors.ts')>('./errors.ts').unpackError(news.error),
        );
        break;
      case 'descendant':
        if (news.lives) routes.add(news.threadId, this.#control);
        else routes.remove(news.threadId);
        break;
      case 'relayed':
        routes.pass(news);
        break;
      default:
        this.#streams.hear(news);
    }
  }

  #exited(code: number, outOfMemory: boolean): void {
    this.#thread = undefined;
    running.delete(this.#flush);
    routes.removeAllThrough(this.#control);
    this.#control.close();
    this.#public.close();
    this.#streams.end();
    this.#queries?.abandon();
    nextTick(() => {
      this.#resource.referenced = undefined;
      naming.finished(this.#resource);
    });
    if (outOfMemory) {
      const message = 'Worker terminated due to reaching memory limit: JS heap out of memory';
      this.emit('error', codedError(Error, 'ERR_WORKER_OUT_OF_MEMORY', message));
    }
    this.emit('exit', code);
    this.removeAllListeners();
  }

  postMessage(value: unknown, transferList?: unknown): void {
    if (this.#thread !== undefined) this.#public.post(value, toTransferList(transferList));
  }

  terminate(): Promise<number | undefined> {
    if (this.#thread === undefined) return Promise.resolve(undefined);
    this.ref();
    const exit = new Promise<number>((resolve) => this.once('exit', resolve));
    nativeThreads.terminate(this.#thread);
    return exit;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.terminate();
  }

  ref(): void {
    this.#setReferenced(true);
  }

  unref(): void {
    this.#setReferenced(false);
  }

  #setReferenced(referenced: boolean): void {
    if (this.#thread === undefined) return;
    this.#resource.referenced = referenced;
    nativeThreads.setReferenced(this.#thread, referenced);
    this.#public.setReferenced(referenced);
  }

  get threadId(): number {
    return this.#thread === undefined ? -1 : this.#threadId;
  }

  get threadName(): string | null {
    return this.#thread === undefined ? null : this.#name;
  }

  get resourceLimits(): Partial<ResourceLimits> {
    return this.#thread === undefined ? {} : { ...this.#limits };
  }

  get stdin(): object | null {
    return this.#streams.input();
  }

  get stdout(): object {
    return this.#streams.output('stdout');
  }

  get stderr(): object {
    return this.#streams.output('stderr');
  }

  get #ask(): Queries {
    this.#queries ??= new (queries().Queries)(() => this.#thread);
    return this.#queries;
  }

  get performance(): object {
    return this.#ask.performance;
  }

  cpuUsage(previous?: unknown): Promise<object> {
    return this.#ask.cpuUsage(previous);
  }

  getHeapStatistics(): Promise<object> {
    return this.#ask.heapStatistics();
  }

  getHeapSnapshot(options?: unknown): Promise<object> {
    return this.#ask.heapSnapshot(options);
  }

  startCpuProfile(): Promise<object> {
    return this.#ask.startCpuProfile();
  }

  startHeapProfile(): Promise<object> {
    return this.#ask.startHeapProfile();
  }
}
