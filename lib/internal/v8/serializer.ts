// `v8.serialize` and its classes. The bytes are the same as Node's, so either can read them.
import { Buffer } from '../buffer/buffer.ts';
import { wrongType } from '../errors.ts';
import { inspect } from '../inspect.ts';

type Writer = Handle<'Serializer'>;
type Reader = Handle<'Deserializer'>;

const writing = binding<{
  create(): Writer;
  writeHeader(writer: Writer): void;
  writeValue(writer: Writer, value: unknown, owner: object): void;
  writeUint32(writer: Writer, value: number): void;
  writeUint64(writer: Writer, high: number, low: number): void;
  writeDouble(writer: Writer, value: number): void;
  writeBytes(writer: Writer, bytes: ArrayBufferView): void;
  markTransferred(writer: Writer, id: number, buffer: ArrayBuffer): void;
  setViewsAreHosts(writer: Writer, areHosts: boolean): void;
  release(writer: Writer): ArrayBuffer;
}>('serializer');

const reading = binding<{
  create(source: ArrayBufferView): Reader;
  readHeader(reader: Reader): void;
  readValue(reader: Reader, owner: object): unknown;
  formatVersion(reader: Reader): number;
  /** Passes over raw bytes, and returns where they begin. */
  skip(reader: Reader, length: number): number;
  readUint32(reader: Reader): number;
  readUint64(reader: Reader): [high: number, low: number];
  readDouble(reader: Reader): number;
  supplyTransferred(reader: Reader, id: number, buffer: ArrayBufferLike): void;
  finish(reader: Reader): void;
}>('deserializer');

function validateView(value: unknown, name: string): asserts value is ArrayBufferView {
  if (!ArrayBuffer.isView(value)) throw wrongType(`${name} must be a TypedArray or a DataView`);
}

export class Serializer {
  #writer = writing.create();
  declare _getDataCloneError: (message: string) => Error;

  writeHeader(): void {
    writing.writeHeader(this.#writer);
  }

  writeValue(value: unknown): boolean {
    writing.writeValue(this.#writer, value, this);
    return true;
  }

  releaseBuffer(): Uint8Array {
    return Buffer.from(writing.release(this.#writer));
  }

  transferArrayBuffer(id: number, buffer: ArrayBuffer): void {
    const number = id >>> 0;
    if (!(buffer instanceof ArrayBuffer)) throw wrongType('arrayBuffer must be an ArrayBuffer');
    writing.markTransferred(this.#writer, number, buffer);
  }

  writeUint32(value: number): void {
    writing.writeUint32(this.#writer, value >>> 0);
  }

  writeUint64(high: number, low: number): void {
    writing.writeUint64(this.#writer, high >>> 0, low >>> 0);
  }

  writeDouble(value: number): void {
    writing.writeDouble(this.#writer, +value);
  }

  writeRawBytes(source: unknown): void {
    validateView(source, 'source');
    writing.writeBytes(this.#writer, source);
  }

  _setTreatArrayBufferViewsAsHostObjects(areHosts: boolean): void {
    writing.setViewsAreHosts(this.#writer, areHosts);
  }
}
Serializer.prototype._getDataCloneError = Error;

let finishReading: (deserializer: Deserializer) => void;

export class Deserializer {
  #reader: Reader;
  buffer: ArrayBufferView;

  static {
    finishReading = (deserializer) => reading.finish(deserializer.#reader);
  }

  constructor(buffer: unknown) {
    validateView(buffer, 'buffer');
    this.buffer = buffer;
    this.#reader = reading.create(buffer);
  }

  readHeader(): boolean {
    reading.readHeader(this.#reader);
    return true;
  }

  readValue(): unknown {
    return reading.readValue(this.#reader, this);
  }

  getWireFormatVersion(): number {
    return reading.formatVersion(this.#reader);
  }

  transferArrayBuffer(id: number, buffer: ArrayBufferLike): void {
    const number = id >>> 0;
    if (!(buffer instanceof ArrayBuffer || buffer instanceof SharedArrayBuffer)) {
      throw wrongType('arrayBuffer must be an ArrayBuffer or SharedArrayBuffer');
    }
    reading.supplyTransferred(this.#reader, number, buffer);
  }

  readUint32(): number {
    return reading.readUint32(this.#reader);
  }

  readUint64(): [high: number, low: number] {
    return reading.readUint64(this.#reader);
  }

  readDouble(): number {
    return reading.readDouble(this.#reader);
  }

  readRawBytes(length: number): Uint8Array {
    const start = this.buffer.byteOffset + reading.skip(this.#reader, +length);
    return Buffer.from(this.buffer.buffer, start, +length);
  }
}

/** The format numbers the kinds of view in this order. */
const VIEW_NAMES = [
  ...['Int8Array', 'Uint8Array', 'Uint8ClampedArray', 'Int16Array', 'Uint16Array', 'Int32Array'],
  ...['Uint32Array', 'Float32Array', 'Float64Array', 'DataView', 'Buffer', 'BigInt64Array'],
  ...['BigUint64Array', 'Float16Array'],
];

interface ViewClass {
  new (buffer: ArrayBufferLike, offset: number, length: number): object;
  BYTES_PER_ELEMENT?: number;
}

/** Writes only the bytes that a view shows, and remembers which views were Buffers. */
export class DefaultSerializer extends Serializer {
  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  _writeHostObject(view: ArrayBufferView & { [Symbol.toStringTag]: string }): void {
    const index = VIEW_NAMES.indexOf(
      view.constructor === Buffer ? 'Buffer' : view[Symbol.toStringTag],
    );
    if (index < 0) throw this._getDataCloneError(`Unserializable host object: ${inspect(view)}`);
    this.writeUint32(index);
    this.writeUint32(view.byteLength);
    this.writeRawBytes(view);
  }
}

export class DefaultDeserializer extends Deserializer {
  _readHostObject(): object {
    const name = VIEW_NAMES[this.readUint32()];
    const bytes = this.readRawBytes(this.readUint32());
    if (name === 'Buffer') return bytes;
    if (name === undefined) throw new Error('Unable to deserialize cloned data.');
    const View: ViewClass = Reflect.get(globalThis, name);
    const size = View.BYTES_PER_ELEMENT ?? 1;
    const aligned = bytes.byteOffset % size === 0 ? bytes : new Uint8Array(bytes);
    return new View(aligned.buffer, aligned.byteOffset, bytes.length / size);
  }
}

export function serialize(value: unknown): Uint8Array {
  const serializer = new DefaultSerializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

export function deserialize(buffer: unknown): unknown {
  const deserializer = new DefaultDeserializer(buffer);
  try {
    deserializer.readHeader();
    return deserializer.readValue();
  } finally {
    finishReading(deserializer);
  }
}
