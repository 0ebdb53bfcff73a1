// `exec` and `execFile`, which collect a child's output.

import { Buffer } from '../buffer/buffer.ts';
import { MAX_STRING_LENGTH, stringTooLong } from '../buffer/checks.ts';
import { codedError } from '../errors.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { watching } from '../loop/watchers.ts';
import type { Socket } from '../net/socket.ts';
import { errnoName } from '../system-error.ts';
import { promisifyCustom } from '../util/promisify.ts';
import type { ChildProcess } from './child.ts';
import {
  DEFAULT_MAX_BUFFER,
  ownOptions,
  toFileArguments,
  validateLimits,
  withShell,
} from './options.ts';
import { spawn } from './spawn.ts';

type Chunk = string | Buffer;

/** Returns what gives the output so far. `overflow` hears when there is more than `limit` bytes. */
function collect(
  stream: Socket | null,
  encoding: string | undefined,
  limit: number,
  overflow: (error?: Error) => void,
) {
  const chunks: Chunk[] = [];
  let room = limit;
  let textLength = 0;
  if (encoding) stream?.setEncoding(encoding);
  stream?.on('data', (chunk: Chunk) => {
    if (typeof chunk === 'string') textLength += chunk.length;
    if (textLength > MAX_STRING_LENGTH) return overflow(stringTooLong());
    const size = Buffer.byteLength(chunk, stream.readableEncoding ?? undefined);
    chunks.push(size > room ? (chunk.slice(0, Math.max(room, 0)) as Chunk) : chunk);
    room -= size;
    if (room < 0) overflow();
  });
  return (): Chunk =>
    encoding || stream?.readableEncoding ? chunks.join('') : Buffer.concat(chunks as Buffer[]);
}

export function execFile(file: unknown, ...rest: unknown[]): ChildProcess {
  const [args, options, callback] = toFileArguments(rest);
  const killSignal = validateLimits(options);
  const { cwd, env, uid, gid, shell, signal, argv0, timeout } = options;
  const { encoding } = { encoding: 'utf8', ...options };
  const child = spawn(file, args, ownOptions({ cwd, env, uid, gid, shell, signal, argv0 }));
  let failure: Error | undefined;
  let finished = false;

  const stop = (error?: Error) => {
    failure ??= error;
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const kill = (error?: Error) => {
    stop(error);
    child.kill(killSignal);
  };
  const timer = timeout ? setTimeout(kill, timeout) : undefined;
  const outputs = (['stdout', 'stderr'] as const).map((name) =>
    collect(
      child[name],
      Buffer.isEncoding(encoding) ? encoding! : undefined,
      options.maxBuffer ?? DEFAULT_MAX_BUFFER,
      (error) =>
        kill(
          error ??
            codedError(
              RangeError,
              'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
              `${name} maxBuffer length exceeded`,
            ),
        ),
    ),
  );

  const finish = (code: number | null, endedBy: string | null) => {
    clearTimeout(timer);
    if (finished || !callback) return;
    finished = true;
    watching.calling?.(callback);
    const [stdout, stderr] = outputs.map((output) => output());
    if (!failure && code === 0) return callback(null, stdout, stderr);
    const cmd = [file, ...args].join(' ');
    failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), {
      code: code !== null && code < 0 ? errnoName(code) : code,
      killed: child.killed,
      signal: endedBy,
    });
    return callback(Object.assign(failure, { cmd }), stdout, stderr);
  };
  return child.on('close', finish).on('error', (error: Error) => {
    stop(error);
    finish(null, null);
  });
}

export function exec(command: unknown, options?: unknown, callback?: unknown): ChildProcess {
  if (typeof options === 'function') return exec(command, undefined, options);
  return execFile(command, withShell(command, options), callback);
}

for (const start of [exec, execFile] as ((...args: unknown[]) => ChildProcess)[]) {
  const promising = (...args: unknown[]) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    const child = start(...args, (error: Error | null, stdout: Chunk, stderr: Chunk) => {
      if (error) reject(Object.assign(error, { stdout, stderr }));
      else resolve({ stdout, stderr });
    });
    return Object.assign(promise, { child });
  };
  Object.defineProperty(promising, 'name', { value: start.name });
  Object.defineProperty(start, promisifyCustom, { value: promising });
}
