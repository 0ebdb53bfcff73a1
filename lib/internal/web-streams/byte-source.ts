// A readable stream of bytes, which can fill the reader's own memory. Memory is transferred each
// time that it changes hands, so only one side can ever see it.
import { invalidArgValue } from '../errors.ts';
import { Queue } from '../queue.ts';
import { type SizedQueue, wrongState } from './shared.ts';
import { type ReadRequest, Source } from './source.ts';

type ViewClass = (new (
  buffer: ArrayBuffer,
  offset: number,
  length: number,
) => ArrayBufferView) & {
  BYTES_PER_ELEMENT?: number;
};

/** Memory that a read waits to have filled. */
interface Target {
  buffer: ArrayBuffer;
  offset: number;
  length: number;
  filled: number;
  minimum: number;
  View: ViewClass;
  /** Its reader has left, so what it gets is kept for the next one. */
  isOrphan: boolean;
}

const builtInViews = new Map<unknown, ViewClass>();
for (const View of [
  ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array],
]) {
  builtInViews.set(View.name, View);
}

const elementSize = (View: ViewClass) => View.BYTES_PER_ELEMENT ?? 1;
const take = (buffer: ArrayBufferLike) => ArrayBuffer.prototype.transferToFixedLength.call(buffer);
const bytesOf = ({ buffer, offset, filled }: Target) => new Uint8Array(buffer, offset, filled);

function viewOf({ View, buffer, offset, filled }: Target): ArrayBufferView {
  return new View(buffer, offset, filled / elementSize(View));
}

export class ByteSource extends Source {
  #chunks = new Queue<Uint8Array>();
  #queued = 0;
  #targets: Target[] = [];
  #autoAllocateSize: number | undefined;
  /** The part of the first target that the program has been offered, until it answers. */
  offer: { view: Uint8Array | null; request?: object } | undefined;

  constructor(underlying: object, queue: SizedQueue, autoAllocateSize: number | undefined) {
    super(underlying, queue);
    this.#autoAllocateSize = autoAllocateSize;
  }

  protected get room(): number {
    return this.queue.highWaterMark - this.#queued;
  }

  protected get isEmpty(): boolean {
    return this.#queued === 0;
  }

  protected dequeue(): Uint8Array {
    const chunk = this.#chunks.shift()!;
    this.#queued -= chunk.length;
    return chunk;
  }

  protected discard(): void {
    this.#withdrawOffer();
    this.#targets = [];
    this.#chunks = new Queue();
    this.#queued = 0;
  }

  protected override park(request: ReadRequest): void {
    const length = this.#autoAllocateSize;
    if (length && !this.lock!.readsIntoViews) {
      let buffer: ArrayBuffer;
      try {
        buffer = new ArrayBuffer(length);
      } catch (error) {
        request.onError(error);
        return;
      }
      this.#targets.push({
        buffer,
        offset: 0,
        length,
        filled: 0,
        minimum: 1,
        View: Uint8Array,
        isOrphan: false,
      });
    }
    super.park(request);
  }

  override release(): void {
    this.#targets.length = Math.min(this.#targets.length, 1);
    for (const target of this.#targets) target.isOrphan = true;
    super.release();
  }

  override close(): void {
    const [first] = this.#targets;
    if (this.isOpen && this.isEmpty && first && first.filled % elementSize(first.View) !== 0) {
      const error = wrongState('Partial read');
      this.fail(error);
      throw error;
    }
    super.close();
  }

  makeOffer(): typeof this.offer {
    const [first] = this.#targets;
    if (!first || this.offer) return this.offer;
    const { buffer, offset, filled, length } = first;
    this.offer = { view: new Uint8Array(buffer, offset + filled, length - filled) };
    return this.offer;
  }

  #withdrawOffer(): void {
    if (this.offer) this.offer.view = null;
    this.offer = undefined;
  }

  /** `minimum` counts elements of the view. */
  readInto(view: ArrayBufferView, minimum: number, request: ReadRequest): void {
    this.isDisturbed = true;
    if (this.state === 'errored') {
      request.onError(this.error);
      return;
    }
    const View = builtInViews.get(Reflect.get(view, Symbol.toStringTag)) ?? DataView;
    const { byteOffset: offset, byteLength: length } = view;
    const buffer = take(view.buffer);
    const target = {
      buffer,
      offset,
      length,
      filled: 0,
      minimum: minimum * elementSize(View),
      View,
      isOrphan: false,
    };
    if (this.#targets.length === 0) {
      if (this.state === 'closed') {
        request.onClose(viewOf(target));
        return;
      }
      if (this.#fill(target)) {
        this.afterDequeue();
        request.onChunk(viewOf(target));
        return;
      }
      if (this.isClosing) {
        this.fail(wrongState('ReadableStream closed'));
        request.onError(this.error);
        return;
      }
    }
    this.#targets.push(target);
    this.park(request);
  }

  enqueue(view: ArrayBufferView): void {
    if (!this.isOpen) return;
    const { byteOffset, byteLength } = view;
    const chunk = new Uint8Array(take(view.buffer), byteOffset, byteLength);
    const [first] = this.#targets;
    if (first) {
      if (first.buffer.detached) throw wrongState('Destination ArrayBuffer is detached');
      this.#withdrawOffer();
      first.buffer = take(first.buffer);
      if (first.isOrphan) this.#store(bytesOf(this.#targets.shift()!).slice());
    }
    this.#store(chunk);
    this.#serve();
    this.pullIfWanted();
  }

  /** The program has written `count` bytes at the offer, which now lies in `buffer`. */
  respond(count: number, buffer: ArrayBufferLike = this.#targets[0].buffer): void {
    const [first] = this.#targets;
    if ((this.state === 'closed') !== (count === 0)) throw invalidArgValue('bytesWritten', count);
    if (first.filled + count > first.length) {
      throw invalidArgValue('bytesWritten', count, 'is invalid', RangeError);
    }
    first.buffer = take(buffer);
    first.filled += count;
    this.#withdrawOffer();
    if (this.state === 'closed') {
      for (const target of this.#targets.splice(0)) {
        if (!target.isOrphan && this.waiting > 0) this.requests!.shift()!.onClose(viewOf(target));
      }
      return;
    }
    if (first.isOrphan || first.filled >= first.minimum) {
      this.#targets.shift();
      // Bytes that make no whole element wait for the next read.
      const kept = first.isOrphan ? 0 : first.filled - (first.filled % elementSize(first.View));
      this.#store(bytesOf(first).slice(kept));
      first.filled = kept;
      this.#serve(first.isOrphan ? [] : [first]);
    }
    this.pullIfWanted();
  }

  respondWith(view: ArrayBufferView): void {
    const [{ buffer, offset, filled, length }] = this.#targets;
    if ((this.state === 'closed') !== (view.byteLength === 0)) {
      throw wrongState(`View is ${view.byteLength === 0 ? '' : 'not '}zero-length`);
    }
    const isResized = !buffer.detached && view.buffer.byteLength !== buffer.byteLength;
    const isShort = view.buffer.byteLength < offset + length;
    if (
      view.byteOffset !== offset + filled ||
      isResized ||
      isShort ||
      filled + view.byteLength > length
    ) {
      throw invalidArgValue('view', view, 'is invalid', RangeError);
    }
    this.respond(view.byteLength, view.buffer);
  }

  #store(chunk: Uint8Array): void {
    if (chunk.length > 0) this.#chunks.push(chunk);
    this.#queued += chunk.length;
  }

  /** Answers the reads of the `full` targets, and as many more as the stored bytes allow. */
  #serve(full: Target[] = []): void {
    const intoViews = this.lock?.readsIntoViews;
    // All are filled before any is answered, since an answer can run the program's code.
    while (intoViews && this.#targets.length > 0 && this.#fill(this.#targets[0])) {
      full.push(this.#targets.shift()!);
    }
    for (const target of full) this.requests?.shift()?.onChunk(viewOf(target));
    while (!intoViews && this.waiting > 0 && !this.isEmpty) {
      this.#targets.shift();
      this.requests!.shift()!.onChunk(this.dequeue());
    }
    if (this.isClosing && this.isEmpty && this.state === 'readable') this.conclude();
  }

  /** Moves stored bytes into `target`, and returns whether it has enough now. */
  #fill(target: Target): boolean {
    const most = Math.min(target.filled + this.#queued, target.length);
    const whole = most - (most % elementSize(target.View));
    const isEnough = whole >= target.minimum;
    const memory = new Uint8Array(target.buffer, target.offset, isEnough ? whole : most);
    while (target.filled < memory.length) {
      const chunk = this.#chunks.shift()!;
      const count = Math.min(chunk.length, memory.length - target.filled);
      memory.set(chunk.subarray(0, count), target.filled);
      if (count < chunk.length) this.#chunks.unshift(chunk.subarray(count));
      target.filled += count;
      this.#queued -= count;
    }
    return isEnough;
  }
}
