// fetch and its relatives, from the undici package. They find web classes such as `URL` and
// `EventTarget` among the globals, so in a page they use the page's.
import bundle from 'undici';
import { loadPublic } from '../../boot.ts';
import { Buffer } from '../buffer/buffer.ts';
import { clearImmediate, setImmediate } from '../loop/immediates.ts';
import { queueMicrotask } from '../loop/microtasks.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { process } from '../process/object.ts';

type Class = new (...args: never[]) => object;

interface Undici
  extends Record<'Headers' | 'Request' | 'Response' | 'FormData', Class>,
    Record<'WebSocket' | 'CloseEvent' | 'ErrorEvent' | 'EventSource', Class> {
  fetch(input: unknown, init?: unknown): Promise<unknown>;
}

/** What a host may do its own way. */
interface UndiciHost {
  /** Whatever carries the requests, with the interface of undici's `Dispatcher`. */
  getGlobalDispatcher(): object;
  createMessageEvent(type: string, init: object): object;
  networkErrorText: string;
  /** Stands in for the package's module of `FormData`, with `is` to recognise one. */
  forms?: object;
  setTimeout: Callback;
  clearTimeout: Callback;
  setImmediate: Callback;
  clearImmediate: Callback;
}

/** A program that has the undici package sets its dispatcher here. */
const GLOBAL_DISPATCHER = Symbol.for('undici.globalDispatcher.2');

const nodeHost: UndiciHost = {
  getGlobalDispatcher: () =>
    Reflect.get(globalThis, GLOBAL_DISPATCHER) ??
    load<typeof import('./dispatcher.ts')>('./dispatcher.ts').dispatcher,
  createMessageEvent: (type, init) =>
    new (load<typeof import('../threads/message-event.ts')>(
      '../threads/message-event.ts',
    ).MessageEvent)(type, init),
  networkErrorText: 'fetch failed',
  setTimeout,
  clearTimeout,
  setImmediate,
  clearImmediate,
};

/** Each call makes a new set of classes. Each class is set up when it is first read. */
export function undiciFor(host: Partial<UndiciHost>): Undici {
  const create = bundle as unknown as (supplied: object) => Undici;
  return create({ process, Buffer, queueMicrotask, require: loadPublic, ...nodeHost, ...host });
}

export const undici = undiciFor({});
