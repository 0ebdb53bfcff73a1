// `stream.duplexPair`: two streams, each of which gives what is written to the other.
import { nextTick } from '../loop/ticks.ts';
import { Duplex } from './duplex.ts';
import type { Chunk, DuplexOptions, WriteCallback } from './types.ts';

class DuplexSide extends Duplex {
  #other!: DuplexSide;
  /** The callback of the other side's write, which is done once this side is read. */
  #onRead: WriteCallback | undefined;

  static pair(options?: DuplexOptions): [Duplex, Duplex] {
    const [left, right] = [new DuplexSide(options), new DuplexSide(options)];
    left.#other = right;
    right.#other = left;
    return [left, right];
  }

  override _read(): void {
    const callback = this.#onRead;
    this.#onRead = undefined;
    callback?.();
  }

  override _write(chunk: Chunk, _encoding: string, callback: WriteCallback): void {
    if (chunk.length === 0) {
      nextTick(callback);
      return;
    }
    this.#other.push(chunk);
    this.#other.#onRead = callback;
  }

  override _final(callback: WriteCallback): void {
    this.#other.on('end', callback);
    this.#other.push(null);
  }

  override _destroy(error: Error | null, callback: WriteCallback): void {
    const other = this.#other;
    nextTick(() => {
      if (other.destroyed) return;
      if (error) other.destroy();
      else other.push(null);
    });
    callback(error);
  }
}

export const duplexPair = DuplexSide.pair;
