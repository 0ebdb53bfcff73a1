// Files that the command line names, which may lie anywhere.
import { systemErrorMap } from '../internal/system-error.ts';
import { EXIT_FAILED, quit } from './diagnostics.ts';

const { readGiven } = binding<{ readGiven(path: string): Uint8Array | number }>('folder');

export function readGivenFile(path: string): Uint8Array {
  const read = readGiven(path);
  if (typeof read !== 'number') return read;
  return quit(`cannot read ${path}: ${systemErrorMap().get(read)?.[1]}`, EXIT_FAILED);
}
