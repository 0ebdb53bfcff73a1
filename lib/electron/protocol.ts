// What the main process and a window's page tell each other. Two channels join them: one whose
// messages are tasks, and one that the page reads while it blocks, for its settings and `sendSync`.
import type { LooseEnd } from '../internal/clone/node-kinds.ts';
import type { Endpoint, EndpointListener } from '../internal/threads/endpoint.ts';

export interface Preferences {
  preload: string | undefined;
  contextIsolation: boolean;
  nodeIntegration: boolean;
  sandbox: boolean;
  additionalArguments: string[];
}

/** What the page knows of its window. */
export interface View {
  hidden: boolean;
  throttled: boolean;
  width: number;
  height: number;
  /** The main process listens for `console-message`, so the page does not print. */
  forwardsConsole: boolean;
}

export interface Settings extends Preferences {
  id: number;
  url: string;
  /** For a `file:` URL: the real paths of the file, and of the folder that its origin serves. */
  file: { path: string; folder: string } | undefined;
  view: View;
  /** The state of the user's input, which all windows share. */
  turns: Int32Array;
  /** The channel whose messages are tasks. */
  line: LooseEnd;
}

/** The places in `Settings.turns`: the first action that no window has taken, and who took the last. */
export const NEXT_ACTION = 0;
export const LAST_TAKER = 1;

export type Outcome = [succeeded: boolean, value: unknown];

export interface ToWindow {
  message(channel: string, args: unknown[], ports?: object[]): void;
  invoked(id: number, outcome: Outcome): void;
  evaluate(id: number, code: string): void;
  view(view: View): void;
  unload(mayRefuse: boolean): void;
  census(round: number): void;
}

/** What concerns the page's window, and not only its thread. */
export interface PageNews {
  message(channel: string, args: unknown[], ports?: object[]): void;
  invoke(id: number, channel: string, args: unknown[]): void;
  sendSync(channel: string, args: unknown[]): void;
  domReady(): void;
  loaded(): void;
  notLoaded(code: number, description: string, problem: string): void;
  title(title: string): void;
  console(level: string, message: string): void;
  preloadError(error: unknown): void;
  /** The page or the user acts on the window. */
  ask(method: 'close' | 'hide' | 'show' | 'setSize', args: number[]): void;
}

export interface ToMain extends PageNews {
  evaluated(id: number, outcome: Outcome): void;
  unloaded(refused: boolean): void;
  failed(message: string, report: string): void;
  /** This window has given up on an action of the user's. */
  unplayed(index: number, complaint: string): void;
  census(round: number, count: number): void;
}

/** The exit code of a page's thread after `process.crash()`: that of a segmentation fault. */
export const EXIT_CRASHED = 139;

export type Note<Notes> = {
  [Kind in keyof Notes]: Notes[Kind] extends (...args: infer Args) => void
    ? [Kind, ...Args]
    : never;
}[keyof Notes];

/** Calls the handler of each note's kind. `count` hears of every note but the census's own. */
export function listenerFor(handlers: object, count: () => void): EndpointListener {
  return {
    message(note) {
      const [kind, ...args] = note as [string, ...unknown[]];
      if (kind !== 'census') count();
      (Reflect.get(handlers, kind) as Callback)(...args);
    },
    error(error) {
      count();
      throw error;
    },
  };
}

/** Posts a note that holds the program's values. `complaint` is for one that cannot be cloned. */
export function postValues(to: Endpoint, note: unknown, complaint: string, ports?: object[]): void {
  try {
    to.post(note, ports);
  } catch (cause) {
    throw (cause as Error)?.name === 'DataCloneError' ? new Error(complaint, { cause }) : cause;
  }
}
