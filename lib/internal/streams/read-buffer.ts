// Taking data out of a readable side's buffer.
import { Buffer } from '../buffer/buffer.ts';
import { ENDED, FLOWING, OBJECT_MODE } from './flags.ts';
import type { ReadableState } from './state.ts';
import type { Chunk } from './types.ts';

/** The `wanted` of a `read()` that names no size. */
export const ANY_AMOUNT = -1;

/** How much a read of `wanted` would get now. */
export function available(state: ReadableState, wanted: number): number {
  const { flags, length } = state;
  if (wanted === 0 || length === 0) return 0;
  if (flags & OBJECT_MODE) return 1;
  if (wanted === ANY_AMOUNT) {
    return flags & FLOWING || state.decoder === null ? state.chunks!.at(0).length : length;
  }
  if (wanted <= length) return wanted;
  return flags & ENDED ? length : 0;
}

/** Removes `amount`, which `available` gave. */
export function take(state: ReadableState, amount: number): Chunk {
  const chunks = state.chunks!;
  state.length -= amount;
  if (state.flags & OBJECT_MODE) return chunks.shift();
  if (chunks.at(0).length === amount) {
    // `unshift` can put bytes among text, and Node makes text of them when it takes everything.
    return state.decoder !== null && state.length === 0 ? String(chunks.shift()) : chunks.shift();
  }
  const parts: Chunk[] = [];
  for (let missing = amount; missing > 0 && chunks.length > 0; ) {
    let part = chunks.shift();
    if (part.length > missing) {
      chunks.unshift(part.slice(missing));
      part = part.slice(0, missing);
    }
    parts.push(part);
    missing -= part.length;
  }
  if (parts.length === 1) return parts[0];
  return state.decoder ? parts.join('') : Buffer.concat(parts, amount);
}
