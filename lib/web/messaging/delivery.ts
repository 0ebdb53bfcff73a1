// What every kind of `postMessage` shares.
import { fire } from '../dom/events.ts';
import { implOf, interfaceOf } from '../dom/jsdom.ts';
import type { EventImpl } from '../dom/types.ts';
import { received } from '../workers/census.ts';

const messageEvents = interfaceOf<EventImpl>('MessageEvent');
const NO_PORTS = Object.freeze([]);

export const ports = new WeakSet<object>();

export function deliver(
  target: object,
  data: unknown,
  transferred: readonly object[],
  more?: { origin: string; source?: object },
): void {
  received.count++;
  const arrived = transferred.length > 0 && transferred.filter((each) => ports.has(each));
  const fill = (event: Record<string, unknown>) => {
    event.composed = false;
    event.data = data;
    event.lastEventId = '';
    event.origin = more?.origin ?? '';
    event.ports = arrived ? Object.freeze(arrived) : NO_PORTS;
    event.source = more?.source ?? null;
  };
  implOf(target)._dispatch(
    messageEvents.createImpl(globalThis, ['message'], { isTrusted: true, fill }),
  );
}

export function deliverError(target: object): void {
  received.count++;
  fire(target, 'messageerror', {}, 'MessageEvent');
}
