// A socket's TCP options. They are remembered, since a socket may have no connection yet.
import { invalidArgType } from '../errors.ts';
import { validateInt32, validateNumber } from '../validate.ts';
import type { StreamHandle } from './handle.ts';

export interface TuningOptions {
  noDelay?: unknown;
  keepAlive?: unknown;
  keepAliveInitialDelay?: number;
  keepAliveInterval?: number;
  keepAliveCount?: number;
  typeOfService?: number;
}

/** Never changed, so that sockets can share one. Times are in whole seconds. */
export interface Tuning {
  readonly noDelay: boolean;
  readonly keepAlive: boolean;
  readonly delay: number;
  readonly interval?: number;
  readonly count?: number;
  readonly typeOfService: number;
}

export const UNTUNED: Tuning = {
  noDelay: false,
  keepAlive: false,
  delay: 0,
  interval: undefined,
  count: undefined,
  typeOfService: 0,
};

const toSeconds = (ms = 0) => Math.max(0, (ms / 1000) | 0);

export function withKeepAlive(
  tuning: Tuning,
  enable: unknown,
  delay?: number,
  interval?: number,
  count?: number,
): Tuning {
  return {
    ...tuning,
    keepAlive: Boolean(enable),
    delay: toSeconds(delay),
    interval: toSeconds(interval) || undefined,
    count: Math.max(0, (count ?? 0) | 0) || undefined,
  };
}

export function withTypeOfService(tuning: Tuning, value: unknown, name: string): Tuning {
  if (Number.isNaN(value)) throw invalidArgType(name, 'number', value);
  validateInt32(value, name, 0, 255);
  return { ...tuning, typeOfService: value };
}

export function tuningFrom(options: TuningOptions): Tuning {
  const { noDelay, keepAlive, keepAliveInitialDelay: delay, typeOfService } = options;
  let tuning = noDelay ? { ...UNTUNED, noDelay: true } : UNTUNED;
  if (delay !== undefined) validateNumber(delay, 'options.keepAliveInitialDelay');
  if (keepAlive || delay !== undefined) {
    const { keepAliveInterval, keepAliveCount } = options;
    tuning = withKeepAlive(tuning, keepAlive, delay, keepAliveInterval, keepAliveCount);
  }
  if (typeOfService === undefined) return tuning;
  return withTypeOfService(tuning, typeOfService, 'options.typeOfService');
}

/** Sets what differs. A handle that is not TCP may lack an option or refuse it, which is fine. */
export function retune(handle: Partial<StreamHandle>, from: Tuning, to: Tuning): void {
  if (from === to) return;
  if (from.noDelay !== to.noDelay) handle.setNoDelay?.(to.noDelay);
  const retimed =
    from.delay !== to.delay || from.interval !== to.interval || from.count !== to.count;
  if (from.keepAlive !== to.keepAlive || (to.keepAlive && retimed)) {
    handle.setKeepAlive?.(to.keepAlive, to.delay, to.interval, to.count);
  }
  if (from.typeOfService !== to.typeOfService) handle.setTypeOfService?.(to.typeOfService);
}
