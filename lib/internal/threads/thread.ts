// A realm on a thread of its own, for any host. The host's binding starts one with
// `engine::Thread::start`, and gives it one end of a channel.

import type { PortHandle } from '../clone/kinds.ts';
import { Endpoint, type EndpointListener } from './endpoint.ts';

export type ThreadHandle = Handle<'Thread'>;

/** Hears each answer to `engine::Thread::ask` as bytes, and last of all the exit code. */
export type ThreadListener = (news: Uint8Array | number, outOfMemory?: boolean) => void;

export const nativeThreads = binding<{
  /** Unique in the process. The main thread is 0. */
  nextId(): number;
  takeParentPort(): PortHandle;
  terminate(thread: ThreadHandle): void;
  setReferenced(thread: ThreadHandle, referenced: boolean): void;
}>('threads');

/** On a new thread: the end that its parent gave it. */
export function connectParent(listener: EndpointListener): Endpoint {
  return new Endpoint(nativeThreads.takeParentPort(), listener);
}
