// The life of a window's page, on its own thread. src/electron/window.cpp starts it.
import { compileScript, nativeScripts } from '../../internal/engine/scripts.ts';
import { fatalErrors } from '../../internal/process/uncaught.ts';
import { document } from '../../web/dom/jsdom.ts';
import { defineInterfaces, defineMembers } from '../../web/dom/members.ts';
import { readActions } from '../../web/input/actions.ts';
import { runResizeSteps } from '../../web/layout/viewport.ts';
import { callBack } from '../../web/loop/calls.ts';
import { webLoop } from '../../web/loop/native.ts';
import { takeCensus } from '../../web/workers/census.ts';
import type { Settings } from '../protocol.ts';
import { openDocument, reportProgress, unload } from './document.ts';
import { playShare } from './input.ts';
import { hearInvoked, hearMessage } from './ipc.ts';
import { createIsolatedWorld } from './isolated-window.ts';
import { connect, listen, tell } from './link.ts';
import { provideNode } from './node.ts';
import { Notification } from './notification.ts';
import { runPreload } from './preload.ts';
import { applyView, divertConsole } from './view.ts';
import { World, worlds } from './worlds.ts';

/** The round of the census that the main process waits to have answered. */
let askedIn: number | undefined;

async function evaluate(id: number, code: string): Promise<void> {
  try {
    const value = await nativeScripts.runScript(compileScript(code, ['executeJavaScript']));
    tell(['evaluated', id, [true, value]]);
  } catch (error) {
    try {
      tell(['evaluated', id, [false, error]]);
    } catch (uncloneable) {
      tell(['evaluated', id, [false, uncloneable]]);
    }
  }
}

function shareFailures(): void {
  const { report } = fatalErrors;
  fatalErrors.report = (error, site) => {
    report(error, site);
    tell(['failed', (error as Error).message, (error as Error).stack!]);
  };
}

function runPage(settings: Settings, markup: string): void {
  const { preload, contextIsolation, sandbox } = settings;
  const actions = readActions();
  worlds.page = new World(globalThis);
  worlds.preload = preload && contextIsolation ? createIsolatedWorld() : worlds.page;
  const process = provideNode(settings);
  reportProgress(() => playShare(actions, settings));
  const parse = () => {
    callBack('ProcessListener', process.emit, process, ['loaded']);
    listen();
    document._startParsingSession().parse(markup);
  };
  if (preload) runPreload(preload, sandbox, parse);
  else parse();
}

export function start(): void {
  const settings = connect({
    message: hearMessage,
    invoked: hearInvoked,
    evaluate: (...args) => callBack('executeJavaScript', evaluate, undefined, args),
    view: applyView,
    unload,
    census: (round) => (askedIn = round),
  });
  shareFailures();
  divertConsole();
  defineInterfaces({ Notification });
  defineMembers(globalThis, { close: () => tell(['ask', 'close', []]) });
  applyView(settings.view);
  // The first size is no resize.
  runResizeSteps();
  openDocument(settings, (markup) => (markup === undefined ? listen() : runPage(settings, markup)));
}

/** The loop has run out of work. A page lives until the main process stops it. */
export function finish(): void {
  const count = askedIn === undefined ? undefined : takeCensus();
  if (count === undefined) {
    webLoop.sleep();
    return;
  }
  tell(['census', askedIn!, count]);
  askedIn = undefined;
}
