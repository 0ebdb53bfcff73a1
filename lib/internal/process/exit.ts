// `process.exit` and `process.exitCode`.
import { validateInteger } from '../validate.ts';
import { nativeProcess } from './native.ts';
import { process } from './object.ts';

let exitCode: number | undefined;

export const exitCodeProperty: PropertyDescriptor = {
  get: () => exitCode,
  set(code: unknown) {
    const isNumeral = typeof code === 'string' && code !== '' && !Number.isNaN(Number(code));
    const value = isNumeral ? Number(code) : (code ?? undefined);
    if (value !== undefined) validateInteger(value, 'code');
    exitCode = value;
  },
  enumerable: true,
};

export function reallyExit(code: number): never {
  nativeProcess.stop(code | 0);
  // The engine acts on the request at the next turn of any loop.
  for (;;);
}

/** Emits `exit`, unless the program is exiting already. */
export function emitExit(): void {
  if (process._exiting) return;
  process._exiting = true;
  process.emit('exit', exitCode ?? 0);
}

export function exit(code?: unknown): never {
  if (code !== undefined) process.exitCode = code as number;
  emitExit();
  // Through `process`, since packages such as signal-exit replace it.
  return (process.reallyExit as typeof reallyExit)(exitCode ?? 0);
}
