// `eventLoopUtilization`, of this thread's loop or of a worker's.
import { clock } from '../clock.ts';
import { identity } from '../worker/identity.ts';

export const loopMetrics = binding<{
  /** Negative until the loop has started. */
  loopStart(): number;
  idleTime(): number;
  counts(): object;
  milestones(): Record<string, number>;
}>('loopMetrics');

/** As in Node, a worker's entry script counts as part of its loop. */
export const loopStart = (): number =>
  identity.parent ? loopMetrics.milestones().bootstrapComplete : loopMetrics.loopStart();

interface Utilization {
  idle: number;
  active: number;
  utilization: number;
}

const from = (idle: number, active: number): Utilization => ({
  idle,
  active,
  utilization: active / (idle + active),
});

/** `readTimes` gives the milliseconds since the loop started, if it has, and the idle ones. */
export function utilizationOf(readTimes: () => [elapsed: number, idle: number] | undefined) {
  return function eventLoopUtilization(later?: Utilization, earlier?: Utilization): Utilization {
    const times = readTimes();
    if (times === undefined) return { idle: 0, active: 0, utilization: 0 };
    if (later && earlier) return from(later.idle - earlier.idle, later.active - earlier.active);
    const [elapsed, idle] = times;
    return from(idle - (later?.idle ?? 0), elapsed - idle - (later?.active ?? 0));
  };
}

export const eventLoopUtilization = utilizationOf(() => {
  const started = loopStart();
  return started < 0 ? undefined : [clock.now() - started, loopMetrics.idleTime()];
});
