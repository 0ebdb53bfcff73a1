// Reads the options of `new BrowserWindow`. Those about its looks have no effect.
import { unsupported } from '../../internal/errors.ts';
import { resolve } from '../../internal/path/posix.ts';
import { validateArray, validateObject, validateString } from '../../internal/validate.ts';
import type { Preferences } from '../protocol.ts';
import { appPackage } from './app-package.ts';

export interface WindowOptions {
  width?: number;
  height?: number;
  x?: number;
  y?: number;
  title?: string;
  show?: boolean;
  parent?: unknown;
  paintWhenInitiallyHidden?: boolean;
  webPreferences?: Partial<Preferences> & Record<string, unknown>;
}

/** A program that turns one of these on depends on it. */
const UNSUPPORTED = ['nodeIntegrationInWorker', 'nodeIntegrationInSubFrames', 'webviewTag'];

export function preferencesOf({ webPreferences: given = {} }: WindowOptions): Preferences {
  validateObject(given, 'webPreferences');
  const refused = UNSUPPORTED.find((name) => given[name]);
  if (refused) throw unsupported(`Electron's webPreferences.${refused}`);
  const { preload, nodeIntegration, additionalArguments = [] } = given;
  if (preload) validateString(preload, 'webPreferences.preload');
  validateArray(additionalArguments, 'webPreferences.additionalArguments');
  return {
    preload: preload ? resolve(appPackage.folder, preload) : undefined,
    contextIsolation: Boolean(given.contextIsolation ?? true),
    nodeIntegration: Boolean(nodeIntegration),
    sandbox: Boolean(given.sandbox ?? !nodeIntegration),
    additionalArguments: additionalArguments.map(String),
  };
}
