// `app.getPath`, with the folders that Electron uses on Linux.
import { loadPublic } from '../../boot.ts';
import { isFolder } from '../../internal/modules/files.ts';
import { isAbsolute, join } from '../../internal/path/posix.ts';
import { process } from '../../internal/process/object.ts';
import { appPackage } from './app-package.ts';

const os = () => loadPublic('os') as { homedir(): string; tmpdir(): string };
const fs = () => loadPublic('fs') as { mkdirSync(path: string, options: object): void };
const inHome = (name: string) => () => join(getPath('home'), name);

const paths = new Map<string, () => string>(
  Object.entries({
    home: () => os().homedir(),
    temp: () => os().tmpdir(),
    exe: () => process.execPath,
    module: () => process.execPath,
    appData: () => process.env.XDG_CONFIG_HOME || inHome('.config')(),
    userData: () => join(getPath('appData'), appPackage.name),
    sessionData: () => getPath('userData'),
    logs: () => join(getPath('userData'), 'logs'),
    desktop: inHome('Desktop'),
    documents: inHome('Documents'),
    downloads: inHome('Downloads'),
    music: inHome('Music'),
    pictures: inHome('Pictures'),
    videos: inHome('Videos'),
  }),
);

/** Apps write into these without making them. */
const MADE_ON_DEMAND = ['userData', 'sessionData', 'logs'];

export function getPath(name: string): string {
  const path = paths.get(name)?.();
  if (path === undefined) throw new Error(`Failed to get '${name}' path`);
  if (MADE_ON_DEMAND.includes(name) && !isFolder(path)) fs().mkdirSync(path, { recursive: true });
  return path;
}

export function setPath(name: string, path: string): void {
  if (!paths.has(name)) throw new Error(`Failed to set '${name}' path`);
  if (!isAbsolute(path)) throw new Error('Path must be absolute');
  paths.set(name, () => path);
}
