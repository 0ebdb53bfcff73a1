// `spawn` and `fork`.
import { abortedBy, codedError } from '../errors.ts';
import { onAbort } from '../events/listeners.ts';
import { toPath } from '../fs/arguments.ts';
import { nextTick } from '../loop/ticks.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { process } from '../process/object.ts';
import {
  refuseNullBytes,
  type Signal,
  validateAbortSignal,
  validateArray,
  validateObject,
} from '../validate.ts';
import { ChildProcess } from './child.ts';
import { type Options, ownOptions, toLaunch, validateLimits } from './options.ts';
import { stdioFromName } from './stdio.ts';

function killOnAbort(child: ChildProcess, signal: Signal, killSignal: number): void {
  const abort = () => {
    if (child.kill(killSignal)) child.emit('error', abortedBy(signal));
  };
  if (signal.aborted) nextTick(abort);
  else onceOver(child, onAbort(signal, abort));
}

/** A child that never started has a `close` but no `exit`. */
function onceOver(child: ChildProcess, cleanUp: () => void): void {
  child.once(child.pid === undefined ? 'close' : 'exit', cleanUp);
}

export function spawn(file: unknown, args?: unknown, options?: unknown): ChildProcess {
  const launch = toLaunch(file, args, options);
  const { timeout, signal } = launch;
  const killSignal = validateLimits({ timeout, killSignal: launch.killSignal });
  validateAbortSignal(signal, 'options.signal');
  const child = new ChildProcess();
  child.spawn(launch);
  if (timeout) {
    const timer = setTimeout(() => child.kill(killSignal), timeout);
    onceOver(child, () => clearTimeout(timer));
  }
  if (signal) killOnAbort(child, signal, killSignal);
  return child;
}

type ForkOptions = Options & { execPath?: string; execArgv?: string[]; silent?: boolean };

/** A child that inherited `--eval` would run the parent's code, and fork again without end. */
function withoutEval(flags: string[]): string[] {
  const takesCode = (flag?: string) => /^(-e|-p|-pe|--eval|--print)$/.test(flag ?? '');
  return flags.filter(
    (flag, index) =>
      !takesCode(flag) && !takesCode(flags[index - 1]) && !/^--(eval|print)=/.test(flag),
  );
}

export function fork(modulePath: unknown, second?: unknown, third?: unknown): ChildProcess {
  const path = `${toPath(modulePath, 'modulePath')}`;
  const skipsArgs = typeof second === 'object' && second !== null && !Array.isArray(second);
  const args = skipsArgs ? [] : (second ?? []);
  validateArray(args, 'args');
  const given = skipsArgs ? second : third;
  if (given != null) validateObject(given, 'options');
  const options = ownOptions<ForkOptions>(given, { shell: false });
  refuseNullBytes(options.execPath, 'options.execPath');
  const flags = options.execArgv || withoutEval(process.execArgv);
  const { stdio } = options;
  if (!Array.isArray(stdio)) {
    const usual = options.silent ? 'pipe' : 'inherit';
    options.stdio = [...stdioFromName(typeof stdio === 'string' ? stdio : usual), 'ipc'];
  } else if (!stdio.includes('ipc')) {
    const message =
      "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw codedError(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', message);
  }
  return spawn(options.execPath || process.execPath, [...flags, path, ...args], options);
}
