// From what `loadFile` and `loadURL` are given to what a page needs.
import { findFile } from '../../internal/modules/files.ts';
import { packageAround } from '../../internal/modules/packages.ts';
import { dirname, resolve } from '../../internal/path/posix.ts';
import { fileURLToPath, pathToFileURL } from '../../internal/url/file-url.ts';
import { URLSearchParams } from '../../internal/url/search-params.ts';
import type { Settings } from '../protocol.ts';
import { appPackage } from './app-package.ts';

const { realPath } = binding<{ realPath(path: string): string }>('modules');

export interface FileOptions {
  query?: Record<string, string>;
  search?: string;
  hash?: string;
}

export function urlOfFile(path: string, { query, search, hash }: FileOptions): string {
  const url = pathToFileURL(resolve(appPackage.folder, path));
  url.search = search ?? `${new URLSearchParams(query)}`;
  url.hash = hash ?? '';
  return url.href;
}

/** A page may load the files of its app, which are not all below its own folder. */
export function fileBehind(url: string): Settings['file'] {
  const given = fileURLToPath(url);
  const path = findFile(given, false) ?? given;
  const roots = [packageAround(dirname(path))?.folder, realPath(appPackage.folder)];
  const around = roots.filter((root) => root !== undefined && path.startsWith(`${root}/`));
  return { path, folder: around.sort()[0] ?? dirname(path) };
}
