// What the module `electron` and `process` have in common in every process.
import { definePublic } from '../boot.ts';
import { process } from '../internal/process/object.ts';
import { missingModules } from './unsupported.ts';

/** For programs that print or compare them. No part of either is here. */
const VERSIONS = { electron: '44.0.0', chrome: '152.0.0.0' };

const COMMON = missingModules('clipboard crashReporter nativeImage sharedTexture shell');
/** An ES module may import these in any process, and finds those of the other one undefined. */
const NAMES_OF_ONE_PROCESS = 'app BrowserWindow ipcMain contextBridge ipcRenderer webFrame';

export const MODULE_NAMES = ['electron', 'electron/common', 'electron/main', 'electron/renderer'];

export function defineElectron(type: 'browser' | 'renderer', own: object): void {
  const absent = NAMES_OF_ONE_PROCESS.split(' ').map((name) => [name, undefined]);
  const members = { ...Object.fromEntries(absent), ...COMMON, ...own };
  for (const name of MODULE_NAMES) definePublic(name, members);
  process.type = type;
  Object.assign(process.versions as object, VERSIONS);
}
