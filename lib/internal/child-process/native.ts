import type { SocketResource } from '../net/handle.ts';
import { errnoError } from '../system-error.ts';

type Command = Handle<'command'>;
export type ChildResource = Handle<'child'>;

export const native = binding<{
  describe(...fields: unknown[]): Command;
  spawn(
    command: Command,
    exited: (code: number, signal: number) => void,
  ): { status: number; pid: number; pipes: (SocketResource | undefined)[]; child: ChildResource };
  kill(child: ChildResource, signal: number): number;
  setReferenced(child: ChildResource, referenced: boolean): void;
  run(
    command: Command,
    input: ArrayBufferView | undefined,
    timeout: number | undefined,
    maxOutput: number | undefined,
    killSignal: number,
  ): { pid: number; error: number; code?: number; signal?: number; output: Uint8Array[] };
  openChannel(fd: number): SocketResource | number;
  attach(channel: SocketResource, fd: number): number;
  takeAttachment(channel: SocketResource): number;
}>('child_process');

/** What `ChildProcess.prototype.spawn` takes, which packages wrap. */
export interface Launch {
  file: string;
  /** From the program's own name on. */
  args: string[];
  envPairs: string[];
  cwd?: string;
  detached?: boolean;
  uid?: number;
  gid?: number;
  stdio?: unknown;
  serialization?: string;
}

export function toCommand(launch: Launch, stdio: number[]): Command {
  const { file, args, envPairs, cwd, detached, uid, gid } = launch;
  const argv = args.length > 0 ? args.map(String) : [file];
  return native.describe(file, argv, envPairs.map(String), cwd ?? '', stdio, detached, uid, gid);
}

export function launchError(errno: number, call: string, file: string, args: string[]): Error {
  return errnoError(errno, `${call} ${file}`, '', { path: file, spawnargs: args.slice(1) });
}
