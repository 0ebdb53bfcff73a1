// Where the app is, and what its package.json says.
import { launch } from '../../internal/launch.ts';
import { isFolder, parseJson, readTextIfPresent } from '../../internal/modules/files.ts';
import { dirname, resolve } from '../../internal/path/posix.ts';

export const appPackage = { folder: '', name: 'Electron', version: '0.0.0' };

export function readAppPackage(): void {
  const given = resolve(launch().args[0] ?? '.');
  appPackage.folder = isFolder(given) ? given : dirname(given);
  const file = `${appPackage.folder}/package.json`;
  const { productName, name, version } = Object(parseJson(readTextIfPresent(file) ?? '{}', file));
  appPackage.name = `${productName ?? name ?? appPackage.name}`;
  appPackage.version = `${version ?? appPackage.version}`;
}
