// A worker's first and last code. src/node/worker/start.cpp calls `start` and `finish`.
import { isLoaded } from '../../boot.ts';
import { standardSinks } from '../console/sink.ts';
import { codedError } from '../errors.ts';
import { defineLazy } from '../lazy.ts';
import { runFile, runSource } from '../modules/entry.ts';
import { connectLoop } from '../process/lifecycle.ts';
import { describeLaunch } from '../process/members.ts';
import { process } from '../process/object.ts';
import { fatalErrors } from '../process/uncaught.ts';
import { connectParent } from '../threads/thread.ts';
import { identity, tellParent } from './identity.ts';
import type { OutputName, Relayed, Setup, ToWorker } from './protocol.ts';

const stdio = () => load<typeof import('./stdio.ts')>('./stdio.ts');

/** What would change the whole process, or needs its channel to a parent process. */
const MAIN_THREAD_ONLY = [
  ...['abort', 'chdir', 'send', 'disconnect', 'execve'],
  ...['setuid', 'seteuid', 'setgid', 'setegid', 'setgroups', 'initgroups'],
];

let setup: Setup;

function refuse(what: string): never {
  const message = `${what} is not supported in workers`;
  throw codedError(TypeError, 'ERR_WORKER_UNSUPPORTED_OPERATION', message);
}

function restrictProcess(): void {
  const hasChannel = process.env.NODE_CHANNEL_FD !== undefined;
  for (const name of MAIN_THREAD_ONLY) {
    // Programs ask whether they were forked by looking for `send`.
    if (!hasChannel && (name === 'send' || name === 'disconnect')) continue;
    process[name] = Object.assign(() => refuse(`process.${name}()`), { disabled: true });
  }
  for (const name of hasChannel ? ['channel', 'connected'] : []) {
    Object.defineProperty(process, name, { get: () => refuse(`process.${name}`) });
  }
  const umask = process.umask as () => number;
  process.umask = (mask: unknown) =>
    mask === undefined ? umask() : refuse('Setting process.umask()');
}

function connectStdio(): void {
  defineLazy(process, {
    stdin: () => stdio().createInput(setup.hasStdin),
    stdout: () => stdio().createOutput('stdout'),
    stderr: () => stdio().createOutput('stderr'),
  });
  // The console needs no stream until the program has one.
  for (const name of ['stdout', 'stderr'] as OutputName[]) {
    standardSinks[name].stream = {
      write: (chunk) => tellParent({ type: name, chunk, waits: false }),
    };
  }
}

function hear(message: ToWorker): void {
  if (message.type !== 'relayed') stdio().hear(message);
  else load<typeof import('./relay.ts')>('./relay.ts').relay(message as Relayed);
}

export function start(): void {
  connectLoop();
  const parent = connectParent({ message: (message) => hear(message as ToWorker) });
  identity.parent = parent;
  fatalErrors.handlerThrewCode = 1;
  fatalErrors.report = (error) => {
    const { packError } = load<typeof import('./errors.ts')>('./errors.ts');
    tellParent({ type: 'error', error: packError(error) });
  };
  setup = parent.take()!.message as Setup;
  parent.setStarted(true);
  const { threadId, threadName, workerData, resourceLimits, environmentData, program } = setup;
  Object.assign(identity, { threadId, threadName, workerData, resourceLimits, environmentData });
  if (setup.tracksDescriptors) binding<{ track(): void }>('fs/ledger').track();
  restrictProcess();
  connectStdio();
  describeLaunch();
  const name = 'file' in program ? program.file : '[worker eval]';
  process.argv = [process.execPath, name, ...setup.argv];
  tellParent({ type: 'online' });
  if ('file' in program) runFile(name);
  else runSource(program.source, name);
}

export function createParentPort(): object {
  const ports = load<typeof import('../threads/message-port.ts')>('../threads/message-port.ts');
  return ports.createPort(setup.publicEnd.handle);
}

export function finish(): void {
  if (isLoaded('internal/worker/stdio')) stdio().flush();
}
