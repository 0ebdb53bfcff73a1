// An `AbortSignal` that the program has made transferable. The copy follows the original.
import { invalidArgType } from '../../errors.ts';
import { AbortController, AbortSignal } from '../../events/abort.ts';
import { onAbort } from '../../events/listeners.ts';
import { createChannel, Endpoint } from '../../threads/endpoint.ts';
import type { HostKind } from '../kinds.ts';

const transferable = new WeakSet<object>();

export function transferableAbortSignal(signal: unknown): AbortSignal {
  if (!(signal instanceof AbortSignal)) throw invalidArgType('signal', 'AbortSignal', signal);
  transferable.add(signal);
  return signal;
}

export function transferableAbortController(): AbortController {
  const controller = new AbortController();
  transferable.add(controller.signal);
  return controller;
}

/** Its reason if it is aborted, and otherwise the index of the port on which that will come. */
export const signalKind: HostKind<AbortSignal, { reason: unknown } | number> = {
  is: (object) => transferable.has(object),
  transferred: true,
  pack(signal, handles) {
    if (signal.aborted) return { reason: signal.reason };
    const [here, there] = createChannel();
    const stopListening = onAbort(signal, () => {
      follower.post(signal.reason);
      follower.close();
    });
    const follower = new Endpoint(here, { message() {}, close: stopListening });
    return handles.push(there) - 1;
  },
  unpack(packed, handles) {
    const controller = transferableAbortController();
    if (typeof packed !== 'number') controller.abort(packed.reason);
    else
      new Endpoint(handles[packed], { message: (reason) => controller.abort(reason) }).setStarted(
        true,
      );
    return controller.signal;
  },
};
