// A worker's standard streams, as its parent has them. None is made until something needs it.
import { standardSinks } from '../console/sink.ts';
import { writeFully } from '../output.ts';
import type { Readable } from '../streams/readable.ts';
import type { Endpoint } from '../threads/endpoint.ts';
import { identity } from './identity.ts';
import type { WorkerOptions } from './options.ts';
import type { Chunk, OutputName, ToParent, ToWorker } from './protocol.ts';

export const streams = () =>
  load<typeof import('../../node/stream.ts')>('../../node/stream.ts').default;

/** A copy that holds nothing else, since cloning a view clones all that lies beneath it. */
export const detached = (chunk: Chunk): Chunk =>
  typeof chunk === 'string' ? chunk : new Uint8Array(chunk);

export class WorkerStreams {
  #control: Endpoint;
  /** The streams that the program asked to have for itself. Other output goes to this thread's. */
  #captured: Record<OutputName | 'stdin', boolean>;
  #outputs: Partial<Record<OutputName, Readable>> = {};
  #workerWaits = { stdout: false, stderr: false };
  #ended = false;
  #input: object | undefined;
  #inputWanted = false;
  #inputWritten: (() => void) | undefined;

  constructor(control: Endpoint, { stdin, stdout, stderr }: WorkerOptions) {
    this.#control = control;
    this.#captured = { stdin: Boolean(stdin), stdout: Boolean(stdout), stderr: Boolean(stderr) };
  }

  #tell(message: ToWorker): void {
    this.#control.post(message);
  }

  #wantMore(name: OutputName): void {
    if (this.#workerWaits[name]) this.#tell({ type: 'wanted', name });
    this.#workerWaits[name] = false;
  }

  output(name: OutputName): Readable {
    if (this.#outputs[name]) return this.#outputs[name];
    const stream = new (streams().Readable)({ read: () => this.#wantMore(name) });
    if (!this.#captured[name]) stream.on('data', (text: string) => standardSinks[name].write(text));
    if (this.#ended) stream.push(null);
    this.#outputs[name] = stream;
    return stream;
  }

  input(): object | null {
    if (!this.#captured.stdin) return null;
    this.#input ??= new (streams().Writable)({
      write: (chunk: Chunk, _encoding: string, done: () => void) => {
        this.#tell({ type: 'stdin', chunk: detached(chunk) });
        this.#inputWritten = done;
        this.#continueInput();
      },
      final: (done: () => void) => {
        this.#tell({ type: 'stdin', chunk: null });
        done();
      },
    });
    return this.#input!;
  }

  #continueInput(): void {
    const done = this.#inputWritten;
    if (!done || !this.#inputWanted) return;
    this.#inputWanted = false;
    this.#inputWritten = undefined;
    done();
  }

  hear(news: Extract<ToParent, { type: OutputName | 'wanted' }>): void {
    if (news.type === 'wanted') {
      this.#inputWanted = true;
      this.#continueInput();
      return;
    }
    const { type: name, chunk, waits } = news;
    this.#workerWaits[name] ||= waits;
    if (this.#captured[name] || this.#outputs[name]) {
      const stream = this.output(name);
      if (!stream._readableState.ended && !stream.push(chunk)) return;
    } else if (chunk !== null) {
      standardSinks[name].write(chunk as string);
    }
    this.#wantMore(name);
  }

  end(): void {
    this.#ended = true;
    for (const stream of Object.values(this.#outputs)) stream.push(null);
  }

  /** Passes on the output that has yet to be delivered, without running any of the program. */
  flush(): void {
    for (let next = this.#control.take(); next; next = this.#control.take()) {
      const news = next.message as ToParent;
      if (news.type !== 'stdout' && news.type !== 'stderr') continue;
      if (news.chunk === null || this.#captured[news.type]) continue;
      if (identity.parent) identity.parent.post(news);
      else writeFully(news.type === 'stdout' ? 1 : 2, news.chunk);
    }
  }
}
