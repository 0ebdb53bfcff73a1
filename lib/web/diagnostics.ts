// What bucle itself says about a page, on standard error.
import { writeFully } from '../internal/output.ts';

export const EXIT_FAILED = 1;
export const EXIT_WRONG_CALL = 2;

export const { exit } = binding<{ exit(code: number): never }>('page');

export function warn(message: string): void {
  writeFully(2, `bucle: ${message}\n`);
}

export function quit(message: string, code: number): never {
  warn(message);
  exit(code);
  // The engine unwinds at its next check for interrupts, which a loop makes.
  for (;;);
}
