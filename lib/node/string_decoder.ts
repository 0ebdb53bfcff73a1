// Turns chunks of bytes into text, holding back a character that a chunk leaves unfinished.
import { bufferOver } from '../internal/buffer/allocate.ts';
import { Buffer } from '../internal/buffer/buffer.ts';
import { validateView } from '../internal/buffer/checks.ts';
import { type Codec, codecFor } from '../internal/buffer/codecs.ts';
import { characterSize, unfinishedUtf8 } from '../internal/encoding/utf8-tail.ts';
import { invalidThis } from '../internal/errors.ts';
import { isUint8Array } from '../internal/util/types.ts';

const kState = Symbol('state');

interface State {
  codec: Codec;
  held: Buffer;
  heldSize: number;
}

export interface StringDecoder {
  encoding: string;
  [kState]: State;
  write(chunk: ArrayBufferView | string): string;
  end(chunk?: ArrayBufferView | string): string;
}

const isHighSurrogate = (highByte: number) => (highByte & 0xfc) === 0xd8;

function unfinishedSize({ codec, heldSize }: State, bytes: Uint8Array): number {
  const size = bytes.length;
  switch (codec.name) {
    case 'utf8':
      return unfinishedUtf8(bytes);
    case 'utf16le':
      if (size === 3 && heldSize > 0 && isHighSurrogate(bytes[1])) return 3;
      return size % 2 || (size > 0 && isHighSurrogate(bytes[size - 1]) ? 2 : 0);
    case 'base64':
    case 'base64url':
      return size % 3;
    default:
      return 0;
  }
}

/** The size that the held character will have. */
function finishedSize({ codec, held, heldSize }: State): number {
  if (heldSize === 0) return 0;
  if (codec.name === 'utf8') return characterSize(held[0]);
  if (codec.name === 'utf16le') return heldSize === 1 ? 2 : 4;
  return 3;
}

function stateOf(decoder: StringDecoder): State {
  const state = decoder?.[kState];
  if (state === undefined) throw invalidThis('StringDecoder');
  return state;
}

// Not a class, since packages inherit from it with `StringDecoder.call(this)`.
function StringDecoder(this: StringDecoder, encoding?: string | null) {
  const codec = codecFor(encoding === null || encoding === '' ? undefined : encoding);
  this.encoding = codec.name;
  this[kState] = { codec, held: Buffer.alloc(4), heldSize: 0 };
}

Object.assign(StringDecoder.prototype, {
  write(chunk: ArrayBufferView | string): string {
    if (typeof chunk === 'string') return chunk;
    validateView(chunk, 'buf');
    const state = stateOf(this);
    let bytes = isUint8Array(chunk) ? chunk : bufferOver(chunk);
    if (state.heldSize > 0) bytes = Buffer.concat([state.held.subarray(0, state.heldSize), bytes]);
    state.heldSize = unfinishedSize(state, bytes);
    const end = bytes.length - state.heldSize;
    for (let at = 0; at < state.heldSize; at++) state.held[at] = bytes[end + at];
    return state.codec.read(bytes, 0, end);
  },

  end(chunk?: ArrayBufferView | string): string {
    const text = chunk === undefined ? '' : this.write(chunk);
    const state = stateOf(this);
    const size = state.heldSize;
    state.heldSize = 0;
    return size === 0 ? text : text + state.codec.read(state.held, 0, size);
  },

  text(chunk: Uint8Array, offset: number): string {
    stateOf(this).heldSize = 0;
    return this.write(chunk.subarray(offset));
  },
} satisfies ThisType<StringDecoder> & Record<string, unknown>);

const LEGACY_VIEWS = {
  lastChar: (state: State) => state.held,
  lastNeed: (state: State) => finishedSize(state) - state.heldSize,
  lastTotal: finishedSize,
};
for (const [name, view] of Object.entries(LEGACY_VIEWS)) {
  Object.defineProperty(StringDecoder.prototype, name, {
    configurable: true,
    enumerable: true,
    get() {
      return view(stateOf(this));
    },
  });
}

export default {
  StringDecoder: StringDecoder as unknown as new (encoding?: string | null) => StringDecoder,
};
