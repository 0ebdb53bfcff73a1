import { EventEmitter } from '../internal/events/emitter.ts';
import { unsupportedFunctions } from '../internal/unsupported.ts';

// Packages ask which side they are on, and listen for workers that may never come.
export default Object.assign(
  new EventEmitter(),
  unsupportedFunctions('cluster', 'Worker fork disconnect setupPrimary setupMaster'),
  {
    isPrimary: true,
    isMaster: true,
    isWorker: false,
    workers: {},
    settings: {},
    SCHED_NONE: 1,
    SCHED_RR: 2,
    schedulingPolicy: 2,
  },
);
