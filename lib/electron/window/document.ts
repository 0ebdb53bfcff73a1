// Loads a window's document, and tells the main process how far it has come.
import { nextTick } from '../../internal/loop/ticks.ts';
import { URL } from '../../internal/url/url.ts';
import { EventTarget, fire } from '../../web/dom/events.ts';
import { document, implOf, interfaceOf, wrapperOf } from '../../web/dom/jsdom.ts';
import type { EventImpl } from '../../web/dom/types.ts';
import { serveFolder, urlOfName, type WholeReply } from '../../web/net/origin.ts';
import { isOk, isRemote, problemOf, request, requestNow } from '../../web/net/request.ts';
import { decodeMarkup, openPage } from '../../web/page.ts';
import type { Settings } from '../protocol.ts';
import { awaitEnd, tell } from './link.ts';

const { addEventListener } = EventTarget.prototype;
const MutationObserver = Reflect.get(globalThis, 'MutationObserver');
/** For a page that is not a file: a folder in which nothing can be. */
const NO_FOLDER = '/dev/null';

function refuse(reply: WholeReply, isFile: boolean): void {
  const problem = problemOf(reply);
  if (isFile) tell(['notLoaded', -6, 'ERR_FILE_NOT_FOUND', problem]);
  else if (/ECONNREFUSED/.test(problem))
    tell(['notLoaded', -102, 'ERR_CONNECTION_REFUSED', problem]);
  else tell(['notLoaded', -2, 'ERR_FAILED', problem]);
}

/** Calls `done` with the markup, or with nothing once the main process has heard why. */
export function openDocument({ url, file }: Settings, done: (markup?: string) => void): void {
  const { search, hash } = new URL(url);
  const folder = file?.folder ?? NO_FOLDER;
  serveFolder(folder);
  const address = file ? urlOfName(file.path) + search + hash : url;
  openPage(address, folder);
  const onReply = (reply: WholeReply) => {
    // A server's error page is a page too.
    if (isRemote(url) ? reply.status > 0 : isOk(reply)) return done(decodeMarkup(reply.body));
    refuse(reply, file !== undefined);
    done();
  };
  if (url === 'about:blank') done('');
  else if (isRemote(address)) request(address, 'navigation', onReply);
  else onReply(requestNow(address));
}

/** `then` runs after the page's own listeners, even if one of them stops the event. */
function after(type: string, then: () => void): void {
  addEventListener.call(globalThis, type, () => nextTick(then), { capture: true, once: true });
}

function watchTitle(): void {
  let title = '';
  const report = () => {
    const now = Reflect.get(document, 'title');
    if (now !== title) tell(['title', now]);
    title = now;
  };
  report();
  const head = document.querySelector('head');
  const options = { childList: true, characterData: true, subtree: true };
  if (head) new MutationObserver(report).observe(wrapperOf(head), options);
}

export function reportProgress(onLoaded: () => void): void {
  after('DOMContentLoaded', () => {
    watchTitle();
    tell(['domReady']);
  });
  after('pageshow', () => {
    tell(['loaded']);
    onLoaded();
  });
}

function objectsToUnloading(): boolean {
  const event = interfaceOf<EventImpl>('BeforeUnloadEvent').createImpl(
    globalThis,
    ['beforeunload', { cancelable: true }],
    { isTrusted: true },
  );
  // jsdom leaves it the boolean that other events have.
  Object.defineProperty(event, 'returnValue', { value: '', writable: true });
  return !implOf(globalThis)._dispatch(event) || Boolean(Reflect.get(event, 'returnValue'));
}

export function unload(mayRefuse: boolean): void {
  const refused = mayRefuse && objectsToUnloading();
  if (!refused) {
    fire(globalThis, 'pagehide', {}, 'PageTransitionEvent');
    fire(globalThis, 'unload');
  }
  tell(['unloaded', refused]);
  // The main process stops this thread next, and until then the page must not run.
  if (!refused) awaitEnd();
}
