// Which thread this is. A worker's entry fills it in before the program runs.
import type { Endpoint } from '../threads/endpoint.ts';
import type { ResourceLimits, ToParent } from './protocol.ts';

export const identity = {
  threadId: 0,
  threadName: '',
  workerData: null as unknown,
  resourceLimits: {} as Partial<ResourceLimits>,
  /** What `setEnvironmentData` has stored, here or in an ancestor before this thread began. */
  environmentData: undefined as Map<unknown, unknown> | undefined,
  parent: undefined as Endpoint | undefined,
};

export const SHARE_ENV = Symbol.for('nodejs.worker_threads.SHARE_ENV');

export const tellParent = (message: ToParent) => identity.parent!.post(message);
