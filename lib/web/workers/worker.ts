// `Worker`, as its parent sees it. https://html.spec.whatwg.org/multipage/workers.html
import type { PortHandle } from '../../internal/clone/kinds.ts';
import { toTransferList } from '../../internal/clone/structured-clone.ts';
import { DOMException } from '../../internal/dom-exception.ts';
import { createChannel, Endpoint } from '../../internal/threads/endpoint.ts';
import {
  nativeThreads,
  type ThreadHandle,
  type ThreadListener,
} from '../../internal/threads/thread.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { requireArguments } from '../checks.ts';
import { defineHandlers, EventTarget, fire } from '../dom/events.ts';
import { type ErrorDetails, raise, uncaught } from '../errors.ts';
import { deliver, deliverError } from '../messaging/delivery.ts';
import { isServed, pageFolder } from '../net/origin.ts';
import { isOk, isRemote, requestNow, resolveUrl } from '../net/request.ts';
import { decode } from '../scripts/sources.ts';
import { answer, enrol, type Member, received, withdraw } from './census.ts';
import { Kind, type Note, type Settings } from './protocol.ts';

const native = binding<{
  start(name: string, settings: string, end: PortHandle, listener: ThreadListener): ThreadHandle;
}>('webWorkers');

type Options = { type?: string; name?: string } | null;

function settingsFor(given: unknown, options: Options): Settings {
  const url = resolveUrl(given);
  if (url === undefined) throw new DOMException(`'${given}' is not a valid URL.`, 'SyntaxError');
  if (isRemote(url)) {
    throw new DOMException(`The script at '${url}' is from another origin.`, 'SecurityError');
  }
  const held = isServed(url) ? undefined : requestNow(url);
  const source = held && isOk(held) ? decode(held.body) : undefined;
  const name = `${options?.name ?? ''}`;
  return { url, source, name, folder: pageFolder(), isModule: options?.type === 'module' };
}

export class Worker extends EventTarget {
  #endpoint: Endpoint;
  #thread: ThreadHandle;
  #member: Member = { ask: () => this.#endpoint.post([Kind.census, 0]) };

  constructor(url: unknown, options: Options = null) {
    requireArguments(arguments.length, 1, 'Worker');
    super();
    const settings = settingsFor(url, options);
    const [near, far] = createChannel();
    const name = settings.name || `worker ${nativeThreads.nextId()}`;
    this.#thread = native.start(name, JSON.stringify(settings), far, (_, outOfMemory) => {
      withdraw(this.#member);
      if (outOfMemory) uncaught.escalate(`bucle: ${name} ran out of memory\n`);
    });
    nativeThreads.setReferenced(this.#thread, false);
    this.#endpoint = new Endpoint(near, {
      message: (note, transferred) => this.#hear(note as Note, transferred),
      error: () => deliverError(this),
    });
    this.#endpoint.setStarted(true);
    enrol(this.#member);
  }

  postMessage(message: unknown, options: unknown = undefined): void {
    requireArguments(arguments.length, 1, 'postMessage');
    this.#endpoint.post([Kind.message, message], toTransferList(options));
  }

  terminate(): void {
    this.#endpoint.close();
    nativeThreads.terminate(this.#thread);
  }

  #hear([kind, value]: Note, transferred: readonly object[]): void {
    if (kind === Kind.message) deliver(this, value, transferred);
    else if (kind === Kind.census) answer(this.#member, value);
    else this.#fail(value?.[0], value?.[1]);
  }

  /** Without a report, the script could not be loaded. */
  #fail(report?: string, details?: ErrorDetails): void {
    received.count++;
    const init = { ...details, error: null, cancelable: true };
    if (report === undefined) fire(this, 'error', { cancelable: true });
    else if (!details) uncaught.escalate(report);
    else if (fire(this, 'error', init, 'ErrorEvent')) raise(details, null, report);
  }
}
defineHandlers(Worker.prototype, ['message', 'messageerror', 'error']);
defineInterface(Worker);
