// `app`: the start, and the way from the last window to the exit.
import { EventEmitter } from '../../internal/events/emitter.ts';
import { setImmediate } from '../../internal/loop/immediates.ts';
import { process } from '../../internal/process/object.ts';
import { validateString } from '../../internal/validate.ts';
import { appPackage, readAppPackage } from './app-package.ts';
import { announce } from './events.ts';
import { getPath, setPath } from './paths.ts';

/** In the order of their creation. */
export const openWindows = new Set<{ close(): void }>();

let stage: 'running' | 'quitting' | 'exiting' = 'running';
let isReady = false;
let holdsLock = false;
const ready = Promise.withResolvers<void>();

function switchValue(name: string): string | undefined {
  const found = process.argv.findLast((arg) => `${arg}=`.startsWith(`--${name}=`));
  return found?.slice(`--${name}=`.length);
}

function finishQuitting(): void {
  if (!announce(app, 'will-quit')) {
    cancelQuitting();
    return;
  }
  stage = 'exiting';
  announce(app, 'quit', process.exitCode ?? 0);
  // As in Electron, the callback that asked runs to its end.
  setImmediate(() => process.exit());
}

class App extends EventEmitter {
  isPackaged = false;
  commandLine = {
    hasSwitch: (name: string) => switchValue(name) !== undefined,
    getSwitchValue: (name: string) => switchValue(name) ?? '',
  };

  isReady = (): boolean => isReady;
  whenReady = (): Promise<void> => ready.promise;

  quit = (): void => {
    if (stage === 'quitting' || stage === 'exiting') return;
    stage = 'quitting';
    if (!announce(this, 'before-quit')) cancelQuitting();
    else if (openWindows.size === 0) finishQuitting();
    for (const window of [...openWindows]) {
      if (stage === 'quitting' && openWindows.has(window)) window.close();
    }
  };

  exit = (code = 0): void => {
    process.exitCode = code;
    const wasExiting = stage === 'exiting';
    stage = 'exiting';
    if (!wasExiting) announce(this, 'quit', code);
    process.exit();
  };

  get name(): string {
    return appPackage.name;
  }

  set name(name: string) {
    this.setName(name);
  }

  setName(name: string): void {
    validateString(name, 'name');
    appPackage.name = name;
  }

  getName = (): string => appPackage.name;
  getVersion = (): string => appPackage.version;
  getAppPath = (): string => appPackage.folder;
  getLocale = (): string => new Intl.DateTimeFormat().resolvedOptions().locale;
  /** Runs share no profile, so each is the only instance of its app. */
  requestSingleInstanceLock = (): boolean => {
    holdsLock = true;
    return true;
  };
  releaseSingleInstanceLock = (): void => {
    holdsLock = false;
  };
  hasSingleInstanceLock = (): boolean => holdsLock;
  getPath = getPath;
  setPath = setPath;
}

export const app = new App();

/** A window has refused to close, or a listener has objected. */
export function cancelQuitting(): void {
  if (stage === 'quitting') stage = 'running';
}

export function noteWindowClosed(): void {
  if (openWindows.size > 0 || stage === 'exiting') return;
  if (stage === 'quitting') finishQuitting();
  else if (!app.emit('window-all-closed')) app.quit();
}

/** Call before the program's first line. */
export function launchApp(): void {
  readAppPackage();
  setImmediate(() => {
    if (stage === 'exiting') return;
    announce(app, 'will-finish-launching');
    isReady = true;
    ready.resolve();
    announce(app, 'ready', {});
  });
}
