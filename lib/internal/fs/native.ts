import type { Native } from './task.ts';

type Operations<Name extends string> = Record<Name, Native>;

export const descriptors = binding<
  Operations<
    'open' | 'close' | 'read' | 'write' | 'readv' | 'writev' | 'fsync' | 'fdatasync' | 'ftruncate'
  > & {
    own(fd: number): Handle<'DescriptorOwner'>;
    disown(owner: Handle<'DescriptorOwner'>): void;
  }
>('fs/descriptors');

export const attributes =
  binding<
    Operations<
      `${'' | 'l' | 'f'}${'stat' | 'chown' | 'utime'}` | 'statfs' | 'access' | 'chmod' | 'fchmod'
    >
  >('fs/attributes');

export const names =
  binding<
    Operations<
      | 'unlink'
      | 'rmdir'
      | 'rename'
      | 'link'
      | 'symlink'
      | 'copyfile'
      | 'mkdir'
      | 'mkdirp'
      | 'mkdtemp'
      | 'readlink'
      | 'realpath'
    >
  >('fs/names');

export const folders =
  binding<Operations<'scandir' | 'opendir' | 'readdir' | 'closedir'>>('fs/folders');

export const wholeFile = binding<Operations<'readFile'>>('fs/read-file');
