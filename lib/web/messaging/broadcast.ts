// `BroadcastChannel`. An open one does not keep a page open.
// https://html.spec.whatwg.org/multipage/web-messaging.html#broadcasting-to-other-browsing-contexts
import { clone } from '../../internal/clone/clone.ts';
import { DOMException } from '../../internal/dom-exception.ts';
import { Endpoint, joinBroadcast } from '../../internal/threads/endpoint.ts';
import { defineInterface } from '../../internal/web-interface.ts';
import { requireArguments } from '../checks.ts';
import { defineHandlers, EventTarget } from '../dom/events.ts';
import { Source } from '../loop/native.ts';
import { queueTask } from '../loop/tasks.ts';
import { ORIGIN } from '../net/origin.ts';
import { deliver } from './delivery.ts';

/** This thread's open channels of one name, oldest first, and their link to the other threads. */
class Audience {
  readonly channels = new Set<BroadcastChannel>();
  readonly endpoint: Endpoint;

  constructor(name: string) {
    // The origin keeps these apart from a Node thread's channels in the same process.
    const handle = joinBroadcast(`${ORIGIN} ${name}`);
    this.endpoint = new Endpoint(handle, { message: (data) => this.tell(data) });
    this.endpoint.setStarted(true);
  }

  tell(message: unknown, sender?: BroadcastChannel): void {
    for (const channel of this.channels) {
      if (channel === sender) continue;
      const data = clone(message);
      queueTask(Source.messages, 'postMessage', () => {
        if (this.channels.has(channel)) deliver(channel, data, [], { origin: ORIGIN });
      });
    }
  }
}

const audiences = new Map<string, Audience>();

export class BroadcastChannel extends EventTarget {
  #name: string;
  #audience: Audience;

  constructor(name: unknown) {
    requireArguments(arguments.length, 1, 'BroadcastChannel');
    super();
    this.#name = `${name}`;
    this.#audience = audiences.get(this.#name) ?? new Audience(this.#name);
    this.#audience.channels.add(this);
    audiences.set(this.#name, this.#audience);
  }

  get name(): string {
    return this.#name;
  }

  postMessage(message: unknown): void {
    requireArguments(arguments.length, 1, 'postMessage');
    if (!this.#audience.channels.has(this)) {
      throw new DOMException('The channel is closed.', 'InvalidStateError');
    }
    // Copied first, so that the page's getters run once.
    const data = clone(message);
    this.#audience.endpoint.post(data);
    this.#audience.tell(data, this);
  }

  close(): void {
    const { channels, endpoint } = this.#audience;
    if (!channels.delete(this) || channels.size > 0) return;
    endpoint.close();
    audiences.delete(this.#name);
  }
}
defineHandlers(BroadcastChannel.prototype, ['message', 'messageerror']);
defineInterface(BroadcastChannel);
