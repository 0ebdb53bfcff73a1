// `spawnSync`, `execSync` and `execFileSync`.
import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { codedError, invalidArgType } from '../errors.ts';
import { process } from '../process/object.ts';
import { signalName } from '../process/signals.ts';
import type { Writable } from '../streams/types.ts';
import { launchError, native, toCommand } from './native.ts';
import {
  DEFAULT_MAX_BUFFER,
  type Options,
  toFileArguments,
  toLaunch,
  validateLimits,
  withShell,
} from './options.ts';
import { CHANNEL, PIPE, planStdio } from './stdio.ts';

type Output = string | Buffer | null | undefined;

interface Result {
  error?: Error;
  status: number | null;
  signal: string | null;
  output: Output[] | null;
  pid: number;
  stdout: Output;
  stderr: Output;
}

function toInput(input: unknown, encoding: string | undefined): ArrayBufferView | undefined {
  if (!input) return undefined;
  if (typeof input === 'string') return Buffer.from(input, encoding);
  if (ArrayBuffer.isView(input)) return input;
  throw invalidArgType('options.stdio[0]', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

export function spawnSync(file: unknown, args?: unknown, options?: unknown): Result {
  const launch = toLaunch(file, args, options);
  const killSignal = validateLimits(launch);
  const { timeout, maxBuffer = DEFAULT_MAX_BUFFER } = launch;
  const encoding = launch.encoding && launch.encoding !== 'buffer' ? launch.encoding : undefined;
  const plan = planStdio(launch.stdio || 'pipe');
  if (plan.includes(CHANNEL)) {
    throw codedError(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
  }
  const input = toInput(launch.input, encoding);
  if (input) plan[0] = PIPE;

  const maxOutput = maxBuffer && maxBuffer <= Number.MAX_SAFE_INTEGER ? maxBuffer : undefined;
  const report = native.run(
    toCommand(launch, plan),
    input,
    timeout || undefined,
    maxOutput,
    killSignal,
  );
  const decode = (bytes: Uint8Array) =>
    encoding ? bufferOver(bytes).toString(encoding) : bufferOver(bytes);
  const output = report.pid
    ? report.output.map((bytes, fd) => (fd > 0 && plan[fd] === PIPE ? decode(bytes) : null))
    : null;
  return {
    ...(report.error < 0 && {
      error: launchError(report.error, 'spawnSync', launch.file, launch.args),
    }),
    status: report.signal === 0 ? report.code! : null,
    signal: report.signal ? signalName(report.signal) : null,
    output,
    pid: report.pid,
    stdout: output?.[1],
    stderr: output?.[2],
  };
}

function outputOrThrow(result: Result, options: Options, command: string): Output {
  const { error, status, stdout, stderr } = result;
  if (!options.stdio && stderr?.length) (process.stderr as Writable).write(stderr);
  if (!error && status === 0) return stdout;
  const message = `Command failed: ${command}${stderr?.length ? `\n${stderr}` : ''}`;
  throw Object.assign(error ?? new Error(message), result);
}

export function execFileSync(file: unknown, ...rest: unknown[]): Output {
  const [args, options] = toFileArguments(rest);
  return outputOrThrow(
    spawnSync(file, args, options),
    options,
    [options.argv0 || file, ...args].join(' '),
  );
}

export function execSync(command: string, given?: unknown): Output {
  const options = withShell(command, given);
  return outputOrThrow(spawnSync(command, options), options, command);
}
