// The `process` object itself, with no members yet, so that any module can import it.
import { EventEmitter } from '../events/emitter.ts';

interface Process extends EventEmitter {
  [member: string | symbol]: unknown;
  env: Record<string, string | undefined>;
  argv: string[];
  execArgv: string[];
  execPath: string;
  pid: number;
  platform: string;
  exitCode: number | undefined;
  _exiting: boolean;
  cwd(): string;
  exit(code?: unknown): never;
}

const Process = class process extends EventEmitter {};
export const process = new Process() as Process;
Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true });
