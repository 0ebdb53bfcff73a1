import {
  isMarkedAsUntransferable,
  markAsUncloneable,
  markAsUntransferable,
} from '../internal/clone/marks.ts';
import { wrongType } from '../internal/errors.ts';
import { defineLazy } from '../internal/lazy.ts';
import { identity, SHARE_ENV } from '../internal/worker/identity.ts';

const ports = () =>
  load<typeof import('../internal/threads/message-port.ts')>('../internal/threads/message-port.ts');
const broadcasts = () =>
  load<typeof import('../internal/threads/broadcast-channel.ts')>(
    '../internal/threads/broadcast-channel.ts',
  );
const entry = () =>
  load<typeof import('../internal/worker/entry.ts')>('../internal/worker/entry.ts');

function receiveMessageOnPort(port: unknown): { message: unknown } | undefined {
  const endpoint = ports().endpointOf(port) ?? broadcasts().broadcastEndpointOf(port);
  if (endpoint) return endpoint.take();
  const message = 'The "port" argument must be a MessagePort instance';
  throw wrongType(message);
}

function setEnvironmentData(key: unknown, value: unknown): void {
  identity.environmentData ??= new Map();
  if (value === undefined) identity.environmentData.delete(key);
  else identity.environmentData.set(key, value);
}

const isMainThread = identity.parent === undefined;

const workerThreads = {
  isMainThread,
  isInternalThread: false,
  threadId: identity.threadId,
  threadName: identity.threadName,
  workerData: identity.workerData,
  resourceLimits: identity.resourceLimits,
  SHARE_ENV,
  markAsUncloneable,
  markAsUntransferable,
  isMarkedAsUntransferable,
  receiveMessageOnPort,
  setEnvironmentData,
  getEnvironmentData: (key: unknown) => identity.environmentData?.get(key),
};

defineLazy(workerThreads, {
  Worker: () =>
    load<typeof import('../internal/worker/worker.ts')>('../internal/worker/worker.ts').Worker,
  MessagePort: () => ports().MessagePort,
  MessageChannel: () => ports().MessageChannel,
  BroadcastChannel: () => broadcasts().BroadcastChannel,
  parentPort: () => (isMainThread ? null : entry().createParentPort()),
  moveMessagePortToContext: () =>
    load<typeof import('../internal/threads/context-port.ts')>(
      '../internal/threads/context-port.ts',
    ).moveMessagePortToContext,
  postMessageToThread: () =>
    load<typeof import('../internal/worker/relay.ts')>('../internal/worker/relay.ts')
      .postMessageToThread,
});

export default workerThreads;
