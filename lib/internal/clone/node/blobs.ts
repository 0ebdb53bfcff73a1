// `Blob` and `File` in structured clone.
import { Blob, blobs, File } from '../../blob.ts';
import type { HostKind } from '../kinds.ts';

type Packed = [bytes: Uint8Array, type: string, name?: string, lastModified?: number];

export const blobKind: HostKind<Blob, Packed> = {
  is: (object) => blobs.is(object),
  pack: (blob) =>
    blob instanceof File
      ? [blobs.bytes(blob), blob.type, blob.name, blob.lastModified]
      : [blobs.bytes(blob), blob.type],
  unpack: ([bytes, type, name, lastModified]) =>
    name === undefined
      ? new Blob([bytes], { type })
      : new File([bytes], name, { type, lastModified }),
};
