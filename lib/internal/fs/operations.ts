// The operations that have all three forms, each with the number of arguments that it requires.
import * as attributes from './attributes.ts';
import { truncate } from './descriptors.ts';
import type { Operation } from './flavors.ts';
import { readdir } from './listing.ts';
import * as names from './names.ts';
import { rm } from './remove.ts';
import { appendFile, readFile, writeFile } from './whole-file.ts';

export type Operations = Record<string, [operation: Operation, required: number]>;

export const copier = () => load<typeof import('./copy.ts')>('./copy.ts');
export const globber = () => load<typeof import('./glob.ts')>('./glob.ts');
export const dirs = () => load<typeof import('./dir.ts')>('./dir.ts');

export const pathOperations: Operations = {
  access: [attributes.access, 1],
  appendFile: [appendFile, 2],
  chmod: [attributes.chmod, 2],
  chown: [attributes.chown, 3],
  copyFile: [names.copyFile, 2],
  cp: [(src, dest, options) => copier().cp(src, dest, options, false), 2],
  lchown: [attributes.lchown, 3],
  link: [names.link, 2],
  lstat: [attributes.lstat, 1],
  lutimes: [attributes.lutimes, 3],
  mkdir: [names.mkdir, 1],
  mkdtemp: [names.mkdtemp, 1],
  opendir: [(path, options) => dirs().opendir(path, options), 1],
  readdir: [readdir, 1],
  readFile: [readFile, 1],
  readlink: [names.readlink, 1],
  realpath: [names.realpath, 1],
  rename: [names.rename, 2],
  rm: [rm, 1],
  rmdir: [names.rmdir, 1],
  stat: [attributes.stat, 1],
  statfs: [attributes.statfs, 1],
  symlink: [names.symlink, 2],
  truncate: [truncate, 1],
  unlink: [names.unlink, 1],
  utimes: [attributes.utimes, 3],
  writeFile: [writeFile, 2],
};
