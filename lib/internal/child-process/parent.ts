// A forked child's end of the channel.
import { process } from '../process/object.ts';
import { errnoError } from '../system-error.ts';
import { Messenger } from './messenger.ts';
import { native } from './native.ts';

const HOLDING_EVENTS: unknown[] = ['message', 'disconnect'];

export function connectToParent(): void {
  const { env } = process;
  const fd = Number.parseInt(env.NODE_CHANNEL_FD!, 10) | 0;
  const serialization = env.NODE_CHANNEL_SERIALIZATION_MODE ?? 'json';
  // This program's own children must not take the channel for theirs.
  delete env.NODE_CHANNEL_FD;
  delete env.NODE_CHANNEL_SERIALIZATION_MODE;
  const resource = native.openChannel(fd);
  if (typeof resource === 'number') throw errnoError(resource, 'open', `NODE_CHANNEL_FD=${fd}`);
  const messenger = new Messenger(process, resource, serialization);
  messenger.start();

  // The channel holds the loop only while the program listens to it.
  const { handle } = messenger;
  const decides = (event: unknown) =>
    HOLDING_EVENTS.includes(event) && !messenger.referenceIsChosen;
  handle.unref();
  process.on('newListener', (event: unknown) => decides(event) && handle.ref());
  process.on('removeListener', (event: unknown) => {
    const listens = process.listenerCount('message') + process.listenerCount('disconnect') > 0;
    if (decides(event) && !listens) handle.unref();
  });
}
