// `TaskController` and `TaskSignal`. https://wicg.github.io/scheduling-apis/#sec-controlling-tasks
import { DOMException } from '../internal/dom-exception.ts';
import { defineInterface } from '../internal/web-interface.ts';
import { defineEventClass, defineHandlers, dispatchTrusted } from './dom/events.ts';
import { PRIORITIES, type Priority } from './loop/native.ts';

/** A signal's priority, which its waiting tasks and the signals made from it follow. */
export interface PrioritySource {
  priority: Priority;
  changing: boolean;
  followers: Set<() => void>;
  dependents: object[];
}

const { AbortController, AbortSignal } = globalThis as unknown as {
  AbortController: new () => { signal: object };
  AbortSignal: { new (): object; any(signals: unknown): object };
};
const sources = new WeakMap<object, PrioritySource>();

export const prioritySourceOf = (signal: unknown) => sources.get(signal as object);

export function toPriority(value: unknown): Priority {
  const name = `${value}`;
  if (Object.hasOwn(PRIORITIES, name)) return name as Priority;
  throw new TypeError(`'${name}' is not one of ${Object.keys(PRIORITIES).join(', ')}.`);
}

export const TaskPriorityChangeEvent = defineEventClass('TaskPriorityChangeEvent', {
  previousPriority: 'user-visible',
});

function makeTaskSignal(signal: object, priority: Priority): object {
  sources.set(signal, { priority, changing: false, followers: new Set(), dependents: [] });
  return Object.setPrototypeOf(signal, TaskSignal.prototype);
}

function changePriority(signal: object, priority: Priority): void {
  const source = sources.get(signal)!;
  if (source.changing) {
    throw new DOMException('The priority is already being changed.', 'NotAllowedError');
  }
  const previousPriority = source.priority;
  if (priority === previousPriority) return;
  source.priority = priority;
  source.changing = true;
  for (const follow of source.followers) follow();
  dispatchTrusted(signal, new TaskPriorityChangeEvent('prioritychange', { previousPriority }));
  for (const dependent of source.dependents) changePriority(dependent, priority);
  source.changing = false;
}

export class TaskSignal extends AbortSignal {
  static override any(signals: unknown, init: { priority?: unknown } = {}): object {
    const { priority = 'user-visible' } = init;
    const leader = prioritySourceOf(priority);
    const signal = makeTaskSignal(
      AbortSignal.any(signals),
      leader?.priority ?? toPriority(priority),
    );
    leader?.dependents.push(signal);
    return signal;
  }

  get priority(): Priority {
    return sources.get(this)!.priority;
  }
}

export class TaskController extends AbortController {
  constructor(init: { priority?: unknown } = {}) {
    super();
    makeTaskSignal(this.signal, toPriority(init?.priority ?? 'user-visible'));
  }

  setPriority(priority: unknown): void {
    changePriority(this.signal, toPriority(priority));
  }
}

defineHandlers(TaskSignal.prototype, ['prioritychange']);
defineInterface(TaskSignal);
defineInterface(TaskController);
