// `ipcRenderer`.
import { EventEmitter } from '../../internal/events/emitter.ts';
import { validateArray, validateString } from '../../internal/validate.ts';
import { callBack } from '../../web/loop/calls.ts';
import { ports as allPorts } from '../../web/messaging/delivery.ts';
import type { Outcome } from '../protocol.ts';
import { defineMissing } from '../unsupported.ts';
import { awaitReply, tell } from './link.ts';
import { isIsolated, worlds } from './worlds.ts';

const invocations = new Map<number, (outcome: Outcome) => void>();
let lastInvocation = 0;

/** Messages are read into the page's context, where `instanceof` would fail for the preload. */
function forPreload<Value>(value: Value): Value {
  const needsCopy = isIsolated() && Object(value) === value;
  return needsCopy ? worlds.preload.clone(value) : value;
}

class IpcRenderer extends EventEmitter {
  send(channel: string, ...args: unknown[]): void {
    validateString(channel, 'channel');
    tell(['message', channel, args]);
  }

  invoke(channel: string, ...args: unknown[]): Promise<unknown> {
    const { Error, Promise } = worlds.preload;
    return new Promise((resolve, reject) => {
      validateString(channel, 'channel');
      tell(['invoke', ++lastInvocation, channel, args]);
      invocations.set(lastInvocation, ([succeeded, value]) => {
        if (succeeded) resolve(forPreload(value));
        else reject(new Error(`Error invoking remote method '${channel}': ${value}`));
      });
    });
  }

  sendSync(channel: string, ...args: unknown[]): unknown {
    validateString(channel, 'channel');
    tell(['sendSync', channel, args]);
    const [succeeded, value] = awaitReply() as Outcome;
    if (succeeded) return forPreload(value);
    throw new worlds.preload.Error(`sendSync('${channel}') would wait for ever: ${value}`);
  }

  postMessage(channel: string, message: unknown, transfer: unknown = []): void {
    validateString(channel, 'channel');
    validateArray(transfer, 'transfer');
    const ports = [...transfer] as object[];
    if (!ports.every((port) => allPorts.has(port))) {
      throw new TypeError('The transfer list must be an array of MessagePort objects');
    }
    tell(['message', channel, [message], ports], ports);
  }
}

defineMissing(IpcRenderer.prototype, 'ipcRenderer', { refused: 'sendToHost' });

export const ipcRenderer = new IpcRenderer();
// The bridge copies what is enumerable, and must make an empty object of this one.
for (const key of Object.keys(ipcRenderer)) {
  Object.defineProperty(ipcRenderer, key, { enumerable: false });
}

export function hearMessage(channel: string, args: unknown[], ports: object[] = []): void {
  // A channel may be named `error`, and must not throw then.
  if (ipcRenderer.listenerCount(channel) === 0) return;
  const event = { sender: ipcRenderer, ports };
  callBack('IpcListener', ipcRenderer.emit, ipcRenderer, [channel, event, ...forPreload(args)]);
}

export function hearInvoked(id: number, outcome: Outcome): void {
  invocations.get(id)!(outcome);
  invocations.delete(id);
}
