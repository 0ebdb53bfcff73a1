import { codedError } from '../internal/errors.ts';
import { unsupportedFunctions } from '../internal/unsupported.ts';
import { GCProfiler } from '../internal/v8/gc-log.ts';
import { heapFunctions } from '../internal/v8/heap.ts';
import { promiseHooks } from '../internal/v8/promise-hooks.ts';
import * as serializing from '../internal/v8/serializer.ts';

function refuseOutsideSnapshot(): never {
  const message = 'Operation cannot be invoked when not building startup snapshot';
  throw codedError(Error, 'ERR_NOT_BUILDING_SNAPSHOT', message);
}

export default {
  ...serializing,
  ...heapFunctions,
  GCProfiler,
  promiseHooks,
  startupSnapshot: {
    isBuildingSnapshot: () => false,
    addSerializeCallback: refuseOutsideSnapshot,
    addDeserializeCallback: refuseOutsideSnapshot,
    setDeserializeMainFunction: refuseOutsideSnapshot,
  },
  // As in Node when no coverage is being collected, which here is always.
  takeCoverage(): void {},
  stopCoverage(): void {},
  ...unsupportedFunctions('v8', 'getCppHeapStatistics setHeapSnapshotNearHeapLimit'),
};
