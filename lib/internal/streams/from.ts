// `Readable.from`.
import { Buffer } from '../buffer/buffer.ts';
import { invalidArgType } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { nullValues } from './errors.ts';
import { Readable } from './readable.ts';
import type { AnyStream, Chunk, DuplexOptions } from './types.ts';

async function closeIterator(iterator: AsyncIterator<Chunk>, error: unknown): Promise<void> {
  if (error != null && typeof iterator.throw === 'function') {
    const { value, done } = await iterator.throw(error);
    await value;
    if (done) return;
  }
  if (typeof iterator.return === 'function') await (await iterator.return()).value;
}

export function readableFrom(
  iterable: AnyStream,
  options?: DuplexOptions,
  Kind: new (options: DuplexOptions) => Readable = Readable,
): Readable {
  if (typeof iterable === 'string' || iterable instanceof Buffer) {
    const whole: Readable = new Kind({
      objectMode: true,
      ...options,
      read() {
        whole.push(iterable);
        whole.push(null);
      },
    });
    return whole;
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) {
    throw invalidArgType('iterable', ['Iterable'], iterable);
  }
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const readable = new Kind({ objectMode: true, highWaterMark: 1, ...options });
  let isPulling = false;

  // It runs to its end without waiting unless the iterator or a value is asynchronous.
  async function pull(): Promise<void> {
    try {
      for (;;) {
        let { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void readable.push(null);
        if (!isAsync && typeof value?.then === 'function') value = await value;
        if (value === null) throw nullValues();
        if (!readable.push(value)) break;
      }
      isPulling = false;
    } catch (error) {
      readable.destroy(error);
    }
  }

  readable._read = () => {
    if (isPulling) return;
    isPulling = true;
    pull();
  };
  readable._destroy = (error, callback) => {
    closeIterator(iterator, error).then(
      () => nextTick(callback, error),
      (second) => nextTick(callback, second || error),
    );
  };
  return readable;
}
