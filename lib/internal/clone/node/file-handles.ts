// Transferred `FileHandle`s.
import { FileHandle } from '../../fs/file-handle.ts';
import type { HostKind } from '../kinds.ts';

const native = binding<{
  ticketFor(fd: number): SharedArrayBuffer;
  redeem(ticket: SharedArrayBuffer): number;
}>('fs/ledger');

export const fileHandleKind: HostKind<FileHandle, SharedArrayBuffer> = {
  is: (object) => object instanceof FileHandle,
  transferred: true,
  objection: (handle) =>
    FileHandle.isIdle(handle) ? undefined : 'Cannot transfer FileHandle while in use',
  pack: (handle) => native.ticketFor(FileHandle.giveUp(handle)),
  unpack: (ticket) => new FileHandle(native.redeem(ticket)),
};
