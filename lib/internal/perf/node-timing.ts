// `performance.nodeTiming`: when this thread reached each stage of its life.
import { clock } from '../clock.ts';
import { onLoopEnd } from '../process/lifecycle.ts';
import { process } from '../process/object.ts';
import { PERMIT, PerformanceEntry } from './entries.ts';
import { loopMetrics, loopStart } from './utilization.ts';

let loopExit = process._exiting ? clock.peek() : -1;
onLoopEnd.add(() => {
  loopExit = clock.peek();
});

const members = {
  name: 'node',
  entryType: 'node',
  startTime: 0,
  get duration() {
    return clock.now();
  },
  ...loopMetrics.milestones(),
  get loopStart() {
    return loopStart();
  },
  get loopExit() {
    return loopExit;
  },
  get idleTime() {
    return loopMetrics.idleTime();
  },
};

class PerformanceNodeTiming extends PerformanceEntry {
  get uvMetricsInfo(): object {
    return loopMetrics.counts();
  }

  override toJSON(): object {
    return { ...members };
  }
}

export const nodeTiming = Object.defineProperties(
  new PerformanceNodeTiming(PERMIT),
  Object.getOwnPropertyDescriptors(members),
);
