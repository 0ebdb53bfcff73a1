// Structured clone within one thread, for any host.
import { readBrief, writeBrief } from './brief.ts';
import { packParcel, Unpacking } from './parcels.ts';

export function clone<Value>(value: Value, transfer?: readonly unknown[]): Value {
  if (!transfer?.length && writeBrief(value) > 0) return readBrief() as Value;
  packParcel(value, transfer);
  return new Unpacking().unpack() as Value;
}
