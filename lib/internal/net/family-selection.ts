// The defaults for trying a name's IPv6 and IPv4 addresses in turn.
import { hasOption, option } from '../launch.ts';
import { validateBoolean, validateInt32 } from '../validate.ts';

const SHORTEST_ATTEMPT = 10;
let enabled: boolean | undefined;
let attemptTimeout: number | undefined;

export function toAttemptTimeout(ms: unknown, name: string): number {
  validateInt32(ms, name, 1);
  return Math.max(ms, SHORTEST_ATTEMPT);
}

export function getDefaultAutoSelectFamily(): boolean {
  return enabled ?? !hasOption('--no-network-family-autoselection');
}

export function setDefaultAutoSelectFamily(value: unknown): void {
  validateBoolean(value, 'value');
  enabled = value;
}

export function getDefaultAutoSelectFamilyAttemptTimeout(): number {
  return attemptTimeout ?? Number(option('--network-family-autoselection-attempt-timeout') ?? 500);
}

export function setDefaultAutoSelectFamilyAttemptTimeout(value: unknown): void {
  attemptTimeout = toAttemptTimeout(value, 'value');
}
