// The members of `process` that measure: time, memory and what holds the loop.
import { clock } from '../clock.ts';
import { invalidArgValue, outOfRange } from '../errors.ts';
import { counts, IMMEDIATES_REFERENCED, nativeLoop } from '../loop/shared.ts';
import { runningTimerIsReferenced } from '../loop/timers.ts';
import { validateArray, validateNumber, validateObject } from '../validate.ts';
import { nativeProcess } from './native.ts';

type CpuUsage = { user: number; system: number };

// Programs take a zero reading for "not set", so this clock starts well above it.
const HRTIME_ORIGIN_SECONDS = 1000;

function hrtime(since?: [number, number]): [number, number] {
  const elapsed = Math.round(clock.now() * 1e6);
  const seconds = HRTIME_ORIGIN_SECONDS + Math.floor(elapsed / 1e9);
  const nanoseconds = elapsed % 1e9;
  if (since === undefined) return [seconds, nanoseconds];
  validateArray(since, 'time');
  if (since.length !== 2) throw outOfRange('time', '2', (since as unknown[]).length);
  const borrow = nanoseconds < since[1] ? 1 : 0;
  return [seconds - since[0] - borrow, nanoseconds - since[1] + borrow * 1e9];
}
hrtime.bigint = () => BigInt(HRTIME_ORIGIN_SECONDS * 1e9 + Math.round(clock.now() * 1e6));

function cpuSince(previous: CpuUsage | undefined, thisThread: boolean): CpuUsage {
  if (previous) {
    validateObject(previous, 'prevValue');
    for (const key of ['user', 'system'] as const) {
      const value = previous[key];
      validateNumber(value, `prevValue.${key}`);
      if (value >= 0 && value <= Number.MAX_SAFE_INTEGER) continue;
      throw invalidArgValue(`prevValue.${key}`, value, undefined, RangeError);
    }
  }
  const { userCPUTime, systemCPUTime } = nativeProcess.resourceUsage(thisThread);
  return {
    user: userCPUTime - (previous?.user ?? 0),
    system: systemCPUTime - (previous?.system ?? 0),
  };
}

const memoryUsage = () => nativeProcess.memoryUsage();
memoryUsage.rss = () => memoryUsage().rss;

export const usageMembers = {
  hrtime,
  uptime: () => clock.now() / 1000,
  cpuUsage: (previous?: CpuUsage) => cpuSince(previous, false),
  threadCpuUsage: (previous?: CpuUsage) => cpuSince(previous, true),
  resourceUsage: () => nativeProcess.resourceUsage(false),
  memoryUsage,
  availableMemory: nativeProcess.availableMemory,
  constrainedMemory: nativeProcess.constrainedMemory,
  getActiveResourcesInfo: (): string[] => [
    ...nativeLoop.activeResources(),
    ...(runningTimerIsReferenced() ? ['Timeout'] : []),
    ...new Array<string>(counts[IMMEDIATES_REFERENCED]).fill('Immediate'),
  ],
};
