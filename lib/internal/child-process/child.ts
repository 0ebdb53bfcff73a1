// `ChildProcess`.

import { callable } from '../callable.ts';
import { channel } from '../diagnostics/channel.ts';
import { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { type SocketResource, StreamHandle } from '../net/handle.ts';
import { Socket } from '../net/socket.ts';
import { signalName, toSignal } from '../process/signals.ts';
import { errnoError, errnoName } from '../system-error.ts';
import { validateArray, validateObject, validateOneOf, validateString } from '../validate.ts';
import { type ChildResource, type Launch, launchError, native, toCommand } from './native.ts';
import { ownOptions } from './options.ts';
import { CHANNEL, lendSockets, lentSockets, planStdio } from './stdio.ts';

/** Failures that a correct program can meet are events. The rest are thrown. */
const RUN_TIME_FAILURES = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];
const newChildren = channel('child_process');
const [spawnStarted, spawnEnded, spawnFailed] = ['start', 'end', 'error'].map((event) =>
  channel(`tracing:child_process.spawn:${event}`),
);

class ChildMembers extends EventEmitter {
  declare pid: number | undefined;
  declare connected: boolean;
  declare killed: boolean;
  declare exitCode: number | null;
  declare signalCode: string | null;
  declare spawnfile: string | null;
  declare spawnargs: string[];
  declare stdin: Socket | null;
  declare stdout: Socket | null;
  declare stderr: Socket | null;
  declare stdio: (Socket | null)[];
  declare _handle: ChildResource | null;
  /** What must still end before `close`: the process, its outputs and its channel. */
  declare _openParts: number;

  spawn(given: Launch): number {
    validateObject(given, 'options');
    const launch = ownOptions(given);
    const plan = planStdio(launch.stdio || 'pipe');
    const { serialization = 'json', envPairs = [], file, args = [] } = launch;
    validateOneOf(launch.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
    validateArray(envPairs, 'options.envPairs');
    validateString(file, 'options.file');
    validateArray(args, 'options.args');
    const channelFd = plan.indexOf(CHANNEL);
    const channelEnv = [
      `NODE_CHANNEL_FD=${channelFd}`,
      `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`,
    ];
    Object.assign(launch, {
      args,
      envPairs: channelFd < 0 ? envPairs : [...channelEnv, ...envPairs],
    });
    this.spawnfile = file;
    this.spawnargs = args;

    if (spawnStarted.hasSubscribers) spawnStarted.publish({ process: this, options: given });
    const exited = (code: number, signal: number) => finish(this, code, signal);
    const { status, pid, pipes, child } = native.spawn(toCommand(launch, plan), exited);
    if (status === 0) {
      this._handle = child;
      this.pid = pid;
      lendSockets(launch.stdio);
      if (spawnEnded.hasSubscribers) spawnEnded.publish({ process: this });
      nextTick(() => this.emit('spawn'));
    } else {
      reportFailure(this, status, pipes);
      if (pipes.every((pipe) => !pipe) && /FILE$/.test(errnoName(status))) return status;
    }
    this.stdio = pipes.map((pipe, fd) =>
      pipe && fd !== channelFd ? openPipe(this, pipe, fd) : null,
    );
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    const channelPipe = pipes[channelFd];
    if (channelPipe) {
      const { Messenger } = load<typeof import('./messenger.ts')>('./messenger.ts');
      this._openParts++;
      new Messenger(this, channelPipe, serialization, () => closePart(this)).start();
    }
    return status;
  }

  kill(given: unknown = 'SIGTERM'): boolean {
    const signal = given === 0 ? 0 : toSignal(given);
    if (!this._handle) return false;
    const status = native.kill(this._handle, signal);
    if (status === 0) this.killed = true;
    else if (errnoName(status) !== 'ESRCH') this.emit('error', errnoError(status, 'kill'));
    return status === 0;
  }

  [Symbol.dispose](): void {
    if (!this.killed) this.kill();
  }

  ref(): void {
    if (this._handle) native.setReferenced(this._handle, true);
  }

  unref(): void {
    if (this._handle) native.setReferenced(this._handle, false);
  }
}

function reportFailure(child: ChildProcess, errno: number, pipes: (SocketResource | undefined)[]) {
  const error = errnoError(errno, 'spawn');
  if (spawnFailed.hasSubscribers) spawnFailed.publish({ process: child, error });
  if (RUN_TIME_FAILURES.includes(error.code)) return nextTick(finish, child, errno, 0);
  for (const pipe of pipes) if (pipe) new StreamHandle(pipe).close();
  throw error;
}

function openPipe(child: ChildProcess, pipe: SocketResource, fd: number): Socket {
  const socket = new Socket({ handle: new StreamHandle(pipe), readable: fd > 0 });
  if (fd === 0) return socket;
  child._openParts++;
  return socket.on('close', () => closePart(child));
}

function closePart(child: ChildProcess): void {
  if (--child._openParts === 0) child.emit('close', child.exitCode, child.signalCode);
}

/** `code` is a negative errno if the child never started. */
function finish(child: ChildProcess, code: number, signal: number): void {
  if (signal !== 0) child.signalCode = signalName(signal);
  else child.exitCode = code;
  child._handle = null;
  child.stdin?.destroy();
  if (code < 0) child.emit('error', launchError(code, 'spawn', child.spawnfile!, child.spawnargs));
  else child.emit('exit', child.exitCode, child.signalCode);
  // Output that nobody reads would never reach its end.
  nextTick(() => {
    for (const stream of child.stdio ?? []) {
      if (stream?.readable && !lentSockets.has(stream)) stream.resume();
    }
  });
  closePart(child);
}

export type ChildProcess = ChildMembers;
export const ChildProcess = callable('ChildProcess', ChildMembers, function () {
  EventEmitter.call(this);
  this._openParts = 1;
  this.connected = this.killed = false;
  this.signalCode = this.exitCode = this.spawnfile = this._handle = null;
  if (newChildren.hasSubscribers) newChildren.publish({ process: this });
});
