// `stream.pipeline`: joins streams, iterables and functions, and fails or finishes them together.
import { abortedBy, codedError, describeType, invalidArgType, missingArgs } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { type Signal, validateAbortSignal, validateFunction } from '../validate.ts';
import { anyToDuplex } from './adapters.ts';
import { destroyAny } from './destroy.ts';
import { prematureClose, streamDestroyed } from './errors.ts';
import { finished } from './finished.ts';
import { isStandardOutput } from './pipe.ts';
import { Readable } from './readable.ts';
import {
  hasEnded,
  hasReadableSide,
  isIterable,
  isNodeStream,
  isReadable,
  isWebReadable,
  isWebStream,
  isWebTransform,
} from './status.ts';
import { PassThrough } from './transform.ts';
import type { AnyStream } from './types.ts';

interface PipelineOptions {
  signal?: Signal;
  /** False to leave the last stream open. */
  end?: boolean;
}

type Fault = Error & { code?: string };

const pumps = () => load<typeof import('./pump.ts')>('./pump.ts');
const isPremature = (error: Fault) => error.code === 'ERR_STREAM_PREMATURE_CLOSE';

export function invalidReturnValue(expected: string, name: string, value: unknown): Error {
  const message = `Expected ${expected} to be returned from the "${name}" function but got ${describeType(value)}.`;
  return codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
}

/** It listens only once it is read, so that an unread stream's error has no second place to go. */
async function* chunksOfLegacy(source: AnyStream) {
  yield* Readable.prototype[Symbol.asyncIterator].call(source);
}

function toIterable(source: AnyStream): AsyncIterable<unknown> {
  if (isWebTransform(source)) return source.readable;
  if (isIterable(source)) return source;
  if (hasReadableSide(source)) return chunksOfLegacy(source);
  throw invalidArgType('val', ['Readable', 'Iterable', 'AsyncIterable'], source);
}

class Pipeline {
  #callback: Callback;
  #error: Fault | undefined;
  #value: unknown;
  /** How many parts have yet to report. */
  #pending = 0;
  #teardowns: ((error: unknown) => void)[] = [];
  /** Run on success, so that a last stream that lives on is left without our listeners. */
  #releases: (() => void)[] = [];
  #leaveSignal: (() => void) | undefined;
  #controller: { signal: Signal; abort(): void } | undefined;

  constructor(callback: Callback, signal: Signal | undefined) {
    this.#callback = callback;
    if (!signal) return;
    const { addAbortListener } =
      load<typeof import('../events/listeners.ts')>('../events/listeners.ts');
    this.#leaveSignal = addAbortListener(signal, () => this.#fail(abortedBy(signal)))[
      Symbol.dispose
    ];
  }

  /** Returns the last stream. */
  join(stages: AnyStream[], endsLast: boolean): AnyStream {
    let previous: AnyStream;
    stages.forEach((stage, index) => {
      const isLast = index === stages.length - 1;
      const ends = !isLast || endsLast;
      if (isNodeStream(stage)) {
        const next = stages[index + 1];
        if (next?.closed === true || next?.destroyed) {
          const message = 'Cannot pipe to a closed or destroyed stream';
          throw codedError(Error, 'ERR_STREAM_UNABLE_TO_PIPE', message);
        }
        this.#supervise(stage, index > 0, isLast, ends);
      }
      if (index === 0) previous = this.#source(stage);
      else if (typeof stage === 'function') previous = this.#call(stage, previous, index, isLast);
      else previous = this.#feed(stage, previous, isLast, ends);
    });
    return previous;
  }

  #fail(error: Fault | undefined): void {
    if (!error) return;
    // These two are what other parts report once the true cause has struck.
    const known = this.#error;
    if (!known || isPremature(known) || known.name === 'AbortError') this.#error = error;
    this.#tearDown();
  }

  #tearDown(): void {
    for (const teardown of this.#teardowns.splice(0)) teardown(this.#error);
    this.#leaveSignal?.();
    this.#controller?.abort();
  }

  /** Returns what a part calls when it is done. */
  #expect(): (error?: Fault) => void {
    this.#pending++;
    return (error) => {
      const isLast = --this.#pending === 0;
      this.#fail(error);
      if (!isLast) return;
      this.#tearDown();
      if (!this.#error) for (const release of this.#releases) release();
      nextTick(this.#callback, this.#error, this.#value);
    };
  }

  #functionOptions(): { signal: Signal } {
    const { AbortController } = load<typeof import('../events/abort.ts')>('../events/abort.ts');
    this.#controller ??= new AbortController();
    return { signal: this.#controller.signal };
  }

  #supervise(stream: AnyStream, writable: boolean, isLast: boolean, ends: boolean): void {
    const livesOn = isLast && isReadable(stream);
    if (ends) {
      let isDone = false;
      const stop = finished(stream, { readable: !isLast, writable }, (error) => {
        isDone = !error;
      });
      this.#teardowns.push((error) => {
        if (!isDone) destroyAny(stream, error || streamDestroyed('pipe'));
      });
      if (livesOn) this.#releases.push(stop);
    }
    const onError = (error: Fault) => {
      if (error && error.name !== 'AbortError' && !isPremature(error)) this.#fail(error);
    };
    stream.on('error', onError);
    if (livesOn) this.#releases.push(() => stream.removeListener('error', onError));
  }

  #source(stage: AnyStream): AnyStream {
    if (typeof stage === 'function') {
      const made = stage(this.#functionOptions());
      if (isIterable(made)) return made;
      throw invalidReturnValue('Iterable, AsyncIterable or Stream', 'source', made);
    }
    if (isIterable(stage) || hasReadableSide(stage) || isWebTransform(stage)) return stage;
    return anyToDuplex().duplexFrom(stage, 'body');
  }

  #call(stage: Callback, source: AnyStream, index: number, isLast: boolean): AnyStream {
    const made: AnyStream = stage(toIterable(source), this.#functionOptions());
    if (!isLast) {
      if (typeof made?.[Symbol.asyncIterator] === 'function') return made;
      throw invalidReturnValue('AsyncIterable', `transform[${index - 1}]`, made);
    }
    // The pipeline must return a stream, whatever its last part is.
    const output = new PassThrough({ objectMode: true });
    const then = made?.then;
    if (typeof then === 'function') {
      const done = this.#expect();
      const succeed = (value: unknown) => {
        this.#value = value;
        if (value != null) output.write(value);
        output.end();
        done();
      };
      then.call(made, succeed, (error: Fault) => {
        output.destroy(error);
        done(error);
      });
    } else if (typeof made?.[Symbol.asyncIterator] === 'function' || isWebTransform(made)) {
      pumps().pumpToNode(toIterable(made), output, true, this.#expect());
    } else {
      throw invalidReturnValue('AsyncIterable or Promise', 'destination', made);
    }
    const stop = finished(output, { readable: false }, () => {});
    this.#teardowns.push((error) => error && destroyAny(output, error));
    this.#releases.push(stop);
    return output;
  }

  #feed(stage: AnyStream, source: AnyStream, isLast: boolean, ends: boolean): AnyStream {
    if (!isNodeStream(stage) && !isWebStream(stage)) {
      return anyToDuplex().duplexFrom(stage, 'body');
    }
    if (isNodeStream(stage) && hasReadableSide(source)) {
      const stop = this.#pipe(source, stage, ends);
      if (isLast && isReadable(stage)) this.#releases.push(stop);
      return stage;
    }
    if (
      !isIterable(source) &&
      !hasReadableSide(source) &&
      !isWebTransform(source) &&
      !isWebReadable(source)
    ) {
      const kinds = ['Readable', 'Iterable', 'AsyncIterable', 'ReadableStream', 'TransformStream'];
      throw invalidArgType('val', kinds, source);
    }
    const pump = isNodeStream(stage) ? pumps().pumpToNode : pumps().pumpToWeb;
    pump(toIterable(source), stage, ends, this.#expect());
    return stage;
  }

  #pipe(source: AnyStream, destination: AnyStream, ends: boolean): () => void {
    const [sourceDone, destinationDone] = [this.#expect(), this.#expect()];
    let hasEndedDestination = false;
    const endDestination = () => {
      hasEndedDestination = true;
      destination.end();
    };
    destination.on('close', () => hasEndedDestination || this.#fail(prematureClose()));
    source.pipe(destination, { end: false });
    if (!ends || isStandardOutput(destination)) destinationDone();
    else if (hasEnded(source)) nextTick(endDestination);
    else source.once('end', endDestination);

    finished(source, { readable: true, writable: false }, (error?: Fault) => {
      const state = source._readableState;
      // Some streams close with all of their data still to be read, and that is no failure.
      if (error && isPremature(error) && state?.ended && !state.errored && !state.errorEmitted) {
        source.once('end', sourceDone).once('error', sourceDone);
      } else {
        sourceDone(error);
      }
    });
    return finished(destination, { readable: false, writable: true }, destinationDone);
  }
}

function runPipeline(given: unknown[], callback: Callback, options?: PipelineOptions) {
  const stages = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
  if (stages.length < 2) throw missingArgs('streams');
  validateAbortSignal(options?.signal, 'options.signal');
  let called = false;
  const callOnce = (error: unknown, value: unknown) => {
    if (called) return;
    called = true;
    callback(error, value);
  };
  return new Pipeline(callOnce, options?.signal).join(stages, options?.end !== false);
}

export function pipeline(...args: unknown[]): AnyStream {
  const callback = args.pop();
  validateFunction(callback, 'streams[stream.length - 1]');
  return runPipeline(args, callback);
}

export function whenPiped(...args: unknown[]): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const last = args.at(-1);
    const isStage = isNodeStream(last) || isIterable(last) || isWebStream(last);
    const options = last && typeof last === 'object' && !isStage ? args.pop() : undefined;
    const settle = (error: unknown, value: unknown) => (error ? reject(error) : resolve(value));
    runPipeline(args, settle, options as PipelineOptions);
  });
}
