// Carries `fetch`'s requests: those for the page's origin to its folder, the rest to the network.
import { Buffer } from '../../internal/buffer/buffer.ts';
import { nextTick } from '../../internal/loop/ticks.ts';
import { warn } from '../diagnostics.ts';
import { Source } from '../loop/native.ts';
import { queueTask } from '../loop/tasks.ts';
import { nameOfUrl, ORIGIN, type WholeReply } from './origin.ts';
import { problemOf, request } from './request.ts';

type Network = typeof import('../../internal/fetch/dispatcher.ts');
type Dispatch = Parameters<Network['dispatcher']['dispatch']>;
type Handler = Record<keyof Dispatch[1], Callback>;

/** The head, the body and the end each arrive in a task of their own. */
class FileTransfer {
  aborted = false;
  rawHeaders: string[] = [];
  #handler: Handler;

  constructor(handler: Handler) {
    this.#handler = handler;
  }

  abort(reason: unknown): void {
    if (this.aborted) return;
    this.aborted = true;
    this.#handler.onResponseError(this, reason);
  }

  pause(): void {}

  resume(): void {}

  reply({ status, statusText, headers, body }: WholeReply): void {
    if (this.aborted) return;
    const handler = this.#handler;
    this.rawHeaders = Object.entries(headers).flat();
    handler.onResponseStarted();
    handler.onResponseStart(this, status, null, statusText);
    this.#later(() => {
      if (body.length > 0)
        handler.onResponseData(this, Buffer.from(body.buffer, body.byteOffset, body.length));
      this.#later(() => handler.onResponseEnd(this));
    });
  }

  /** The task is queued once the page has heard of the last part, behind what it then queues. */
  #later(step: () => void): void {
    nextTick(() => queueTask(Source.network, 'fetch', () => this.aborted || step()));
  }
}

export const dispatcher = {
  dispatch(...[wanted, handler]: Dispatch): boolean {
    if (wanted.origin !== ORIGIN) {
      return load<Network>('../../internal/fetch/dispatcher.ts').dispatcher.dispatch(
        wanted,
        handler,
      );
    }
    const transfer = new FileTransfer(handler);
    (handler as Handler).onRequestStart(transfer);
    request(ORIGIN + wanted.path, 'fetch', (reply) => {
      if (reply.status === 403) warn(`cannot load ${nameOfUrl(reply.url)}: ${problemOf(reply)}`);
      transfer.reply(reply);
    });
    return true;
  },
};
