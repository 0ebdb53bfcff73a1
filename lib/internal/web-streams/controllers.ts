// What a readable stream's underlying source is given.
import { invalidArgType, invalidArgValue } from '../errors.ts';
import type { Chunk } from '../streams/types.ts';
import { defineInterface } from '../web-interface.ts';
import type { ByteSource } from './byte-source.ts';
import { PERMIT, requirePermit, wrongState } from './shared.ts';
import type { Source } from './source.ts';

export function validateView(view: unknown, name: string): asserts view is ArrayBufferView {
  if (!ArrayBuffer.isView(view))
    throw invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], view);
  if (view.buffer instanceof SharedArrayBuffer) {
    throw invalidArgValue(name, view, 'must not be backed by a SharedArrayBuffer');
  }
}

function ifOpen<Kind extends Source>(source: Kind): Kind {
  if (source.isOpen) return source;
  throw wrongState('Controller is already closed');
}

export class ReadableStreamDefaultController {
  #source: Source;

  constructor(permit: unknown = undefined, source?: Source) {
    requirePermit(permit);
    this.#source = source!;
  }

  get desiredSize(): number | null {
    return this.#source.desiredSize;
  }

  close(): void {
    ifOpen(this.#source).close();
  }

  enqueue(chunk: Chunk = undefined): void {
    ifOpen(this.#source).enqueue(chunk);
  }

  error(error: unknown = undefined): void {
    this.#source.fail(error);
  }
}

export class ReadableByteStreamController {
  #source: ByteSource;

  constructor(permit: unknown = undefined, source?: ByteSource) {
    requirePermit(permit);
    this.#source = source!;
  }

  get byobRequest(): ReadableStreamBYOBRequest | null {
    const offer = this.#source.makeOffer();
    if (!offer) return null;
    offer.request ??= new ReadableStreamBYOBRequest(PERMIT, this.#source);
    return offer.request as ReadableStreamBYOBRequest;
  }

  get desiredSize(): number | null {
    return this.#source.desiredSize;
  }

  close(): void {
    ifOpen(this.#source).close();
  }

  enqueue(chunk: ArrayBufferView): void {
    validateView(chunk, 'chunk');
    if (chunk.byteLength === 0) throw wrongState('chunk ArrayBuffer is zero-length or detached');
    ifOpen(this.#source).enqueue(chunk);
  }

  error(error: unknown = undefined): void {
    this.#source.fail(error);
  }
}

export class ReadableStreamBYOBRequest {
  #source: ByteSource;
  #offer: { view: Uint8Array | null };

  constructor(permit: unknown = undefined, source?: ByteSource) {
    requirePermit(permit);
    this.#source = source!;
    this.#offer = source!.offer!;
  }

  get view(): Uint8Array | null {
    return this.#offer.view;
  }

  respond(bytesWritten: number): void {
    const count = Math.trunc(bytesWritten);
    if (!(count >= 0 && count < Infinity)) throw invalidArgValue('bytesWritten', bytesWritten);
    this.#check(this.#offer.view);
    this.#source.respond(count);
  }

  respondWithNewView(view: ArrayBufferView): void {
    validateView(view, 'view');
    this.#check(view);
    this.#source.respondWith(view);
  }

  #check(view: ArrayBufferView | null): void {
    if (!this.#offer.view) throw wrongState('This BYOB request has been invalidated');
    if ((view!.buffer as ArrayBuffer).detached) throw wrongState('Viewed ArrayBuffer is detached');
  }
}

defineInterface(ReadableStreamDefaultController, []);
defineInterface(ReadableByteStreamController, []);
defineInterface(ReadableStreamBYOBRequest, ['view']);
