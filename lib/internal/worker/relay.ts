// `postMessageToThread`.
import { toTransferList } from '../clone/structured-clone.ts';
import { codedError } from '../errors.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { process } from '../process/object.ts';
import { validateNumber } from '../validate.ts';
import { identity } from './identity.ts';
import type { Relayed } from './protocol.ts';
import { routes } from './routes.ts';

const FAILURES = {
  same: ['SAME_THREAD', 'Cannot send a message to the same thread'],
  unheard: ['FAILED', 'Cannot find the destination thread or listener'],
  threw: ['ERRORED', 'The destination thread threw an error while processing the message'],
  late: ['TIMEOUT', 'Sending a message to another thread timed out'],
};

type Outcome = 'heard' | keyof typeof FAILURES;

const awaited = new Map<number, (outcome: Outcome) => void>();
let lastNumber = 0;

function offerToProgram({ value, source }: Relayed): Relayed['outcome'] {
  try {
    return process.emit('workerMessage', value, source) ? 'heard' : 'unheard';
  } catch {
    return 'threw';
  }
}

function answer({ source, number }: Relayed, outcome: Relayed['outcome']): void {
  relay({ type: 'relayed', source: identity.threadId, destination: source, number, outcome });
}

export function relay(message: Relayed): void {
  if (message.destination === identity.threadId) {
    if (message.outcome) awaited.get(message.number)?.(message.outcome);
    else answer(message, offerToProgram(message));
    return;
  }
  const next = routes.toward(message.destination);
  if (next) next.post(message, message.transfer);
  else if (!message.outcome) answer(message, 'unheard');
}

function send(message: Relayed, timeout: number | undefined): Promise<Outcome> {
  return new Promise((resolve) => {
    awaited.set(message.number, resolve);
    if (timeout !== undefined) {
      const timer = setTimeout(resolve, timeout, 'late');
      awaited.set(message.number, (outcome) => {
        clearTimeout(timer);
        resolve(outcome);
      });
    }
    relay(message);
  });
}

export async function postMessageToThread(
  destination: number,
  value?: unknown,
  transferList?: unknown,
  limit?: number,
): Promise<void> {
  const hasList = typeof transferList !== 'number' || limit !== undefined;
  const timeout = hasList ? limit : transferList;
  if (timeout !== undefined) validateNumber(timeout, 'timeout', 0);
  const transfer = hasList ? toTransferList(transferList) : undefined;
  const source = identity.threadId;
  const number = ++lastNumber;
  let outcome: Outcome = 'same';
  try {
    const message: Relayed = { type: 'relayed', source, destination, number, value, transfer };
    if (destination !== source) outcome = await send(message, timeout);
  } finally {
    awaited.delete(number);
  }
  if (outcome === 'heard') return;
  const [code, text] = FAILURES[outcome];
  throw codedError(Error, `ERR_WORKER_MESSAGING_${code}`, text);
}
