// A page's two channels to the main process.
import { Endpoint } from '../../internal/threads/endpoint.ts';
import { connectParent } from '../../internal/threads/thread.ts';
import { received } from '../../web/workers/census.ts';
import {
  listenerFor,
  type Note,
  postValues,
  type Settings,
  type ToMain,
  type ToWindow,
} from '../protocol.ts';

const { awaitNews } = binding<{ awaitNews(): void }>('windows');

let replies: Endpoint;
let line: Endpoint;

/** Blocks, so no task, frame or microtask of this page runs meanwhile. */
export function awaitReply(): unknown {
  for (;;) {
    const reply = replies.take();
    if (reply) {
      received.count++;
      return reply.message;
    }
    awaitNews();
  }
}

/** Notes wait until `listen` is called. */
export function connect(handlers: ToWindow): Settings {
  replies = connectParent({ message() {} });
  const settings = awaitReply() as Settings;
  line = new Endpoint(
    settings.line.handle,
    listenerFor(handlers, () => received.count++),
  );
  return settings;
}

export function listen(): void {
  line.setStarted(true);
}

export function tell(note: Note<ToMain>, ports?: object[]): void {
  postValues(line, note, 'An object could not be cloned.', ports);
}

export function awaitEnd(): never {
  for (;;) awaitNews();
}
