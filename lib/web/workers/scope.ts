// A worker's own thread. It starts from the same snapshot as a page, and takes the window down.
import { toTransferList } from '../../internal/clone/structured-clone.ts';
import { DOMException } from '../../internal/dom-exception.ts';
import { nextTick } from '../../internal/loop/ticks.ts';
import type { Endpoint } from '../../internal/threads/endpoint.ts';
import { connectParent } from '../../internal/threads/thread.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { requireArguments } from '../checks.ts';
import { exit } from '../diagnostics.ts';
import { EventTarget } from '../dom/events.ts';
import { languageGlobals } from '../dom/jsdom.ts';
import { defineInterfaces, defineMembers } from '../dom/members.ts';
import { reportError, uncaught } from '../errors.ts';
import { webLoop } from '../loop/native.ts';
import { deliver, deliverError } from '../messaging/delivery.ts';
import { isOk, problemOf, request, requestNow, resolveUrl } from '../net/request.ts';
import { openScope } from '../scope.ts';
import { evaluateClassic, runClassic } from '../scripts/classic.ts';
import { createModuleScript, fetchImports, runModule } from '../scripts/modules.ts';
import { decode, warnOfFailedLoad } from '../scripts/sources.ts';
import { takeCensus } from './census.ts';
import { Kind, type Note, type Settings } from './protocol.ts';

const SHARED_WITH_WINDOW = new RegExp(
  `^(_.*|Abort.*|Blob|BroadcastChannel|CloseEvent|Crypto.*|CustomEvent|DOM(Exception|Matrix|Point|Rect).*
  |ErrorEvent|Event(Source|Target)?|File(List|Reader)?|FormData|Headers|Message.*|Performance.*
  |ProgressEvent|PromiseRejectionEvent|QuotaExceededError|Request|Response|Scheduler|.*Stream.*
  |.*QueuingStrategy|Task.*|Text(En|De)coder|URL.*|WebSocket|Worker|XMLHttpRequest.*|atob|btoa
  |(clear|set)(Interval|Timeout)|crypto|fetch|isSecureContext|location|navigator|origin|performance
  |on(error|message(error)?|rejectionhandled|unhandledrejection)|queueMicrotask|reportError
  |scheduler|self|structuredClone)$`.replace(/\s/g, ''),
);
const windowOnly: string[] = [];

let parent: Endpoint;
let isAsked = false;

const tell = (...note: Note) => parent.post(note);

class WorkerGlobalScope extends EventTarget {}
class DedicatedWorkerGlobalScope extends WorkerGlobalScope {}
defineInterface(DedicatedWorkerGlobalScope);

/** Call once the window has all of its globals. */
export function prepareWorkerScope(): void {
  const isWindowOnly = (name: string) =>
    !languageGlobals.has(name) && !SHARED_WITH_WINDOW.test(name);
  windowOnly.push(...Object.getOwnPropertyNames(globalThis).filter(isWindowOnly));
}

function importScripts(...urls: unknown[]): void {
  for (const given of urls) {
    const reply = requestNow(resolveUrl(given) ?? '');
    if (!isOk(reply)) {
      throw new DOMException(`Cannot load '${given}': ${problemOf(reply)}.`, 'NetworkError');
    }
    evaluateClassic(decode(reply.body), reply.url);
  }
}

function refuseImportScripts(): never {
  throw new TypeError('A module cannot use importScripts().');
}

function replaceWindow({ name, isModule }: Settings): void {
  for (const each of windowOnly) Reflect.deleteProperty(globalThis, each);
  Object.setPrototypeOf(globalThis, DedicatedWorkerGlobalScope.prototype);
  defineInterfaces({ WorkerGlobalScope, DedicatedWorkerGlobalScope });
  defineMembers(globalThis, {
    name,
    importScripts: isModule ? refuseImportScripts : importScripts,
    close: () => nextTick(exit, 0),
    postMessage(message: unknown, options: unknown = undefined): void {
      requireArguments(arguments.length, 1, 'postMessage');
      parent.post([Kind.message, message], toTransferList(options));
    },
  });
}

function giveUp(): void {
  tell(Kind.notLoaded, undefined);
  exit(0);
}

/** Messages wait until the script has run. */
function run(source: string, { url, isModule }: Settings): void {
  if (!isModule) {
    runClassic(source, url);
    parent.setStarted(true);
    return;
  }
  fetchImports(createModuleScript(source, url), (script) => {
    if (!script.module && !script.error) return giveUp();
    runModule(script, reportError);
    parent.setStarted(true);
  });
}

function fetchAndRun(settings: Settings): void {
  request(settings.url, 'other', (reply) => {
    if (isOk(reply)) return run(decode(reply.body), settings);
    warnOfFailedLoad(reply);
    giveUp();
  });
}

export function start(json: string): void {
  const settings: Settings = JSON.parse(json);
  openScope(settings.url, settings.folder);
  replaceWindow(settings);
  uncaught.escalate = (report, details) => tell(Kind.error, [report, details]);
  parent = connectParent({
    message(note, transferred) {
      const [kind, value] = note as Note;
      if (kind === Kind.census) isAsked = true;
      else deliver(globalThis, value, transferred);
    },
    error: () => deliverError(globalThis),
  });
  if (settings.source === undefined) fetchAndRun(settings);
  else run(settings.source, settings);
}

/** The loop has run out of work. A worker lives until it is closed or its parent ends. */
export function finish(): void {
  const count = isAsked ? takeCensus() : undefined;
  if (count === undefined) {
    webLoop.sleep();
  } else {
    isAsked = false;
    tell(Kind.census, count);
  }
}
