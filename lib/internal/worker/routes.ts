// The way from this thread to each of its descendants, for `postMessageToThread`.
import type { Endpoint } from '../threads/endpoint.ts';
import { identity } from './identity.ts';
import type { Relayed, ToParent } from './protocol.ts';

const byThread = new Map<number, Endpoint>();

function tellParent(threadId: number, lives: boolean): void {
  identity.parent?.post({ type: 'descendant', threadId, lives } satisfies ToParent);
}

export const routes = {
  add(threadId: number, through: Endpoint): void {
    byThread.set(threadId, through);
    tellParent(threadId, true);
  },

  remove(threadId: number): void {
    byThread.delete(threadId);
    tellParent(threadId, false);
  },

  removeAllThrough(endpoint: Endpoint): void {
    for (const [threadId, through] of byThread) if (through === endpoint) routes.remove(threadId);
  },

  toward: (threadId: number): Endpoint | undefined => byThread.get(threadId) ?? identity.parent,

  pass(message: Relayed): void {
    load<typeof import('./relay.ts')>('./relay.ts').relay(message);
  },
};
