// The main process's share of `--input` and `--click`. window/input.ts plays them.
import { LAST_TAKER, NEXT_ACTION } from '../protocol.ts';

let turns: Int32Array | undefined;
const complaints = new Map<number, string>();

export function sharedTurns(): Int32Array {
  turns ??= new Int32Array(new SharedArrayBuffer((LAST_TAKER + 1) * Int32Array.BYTES_PER_ELEMENT));
  return turns;
}

export function noteUnplayed(index: number, complaint: string): void {
  complaints.set(index, complaint);
}

/** Why the input came to a halt, if it did. */
export const inputComplaint = (): string | undefined => turns && complaints.get(turns[NEXT_ACTION]);
