import type { Run, StepRef, TaskRef, ThreadRef } from '../format.ts';
import { firstWhere, range } from './search.ts';

/** From the most urgent to the least. */
const QUEUES = [
  'ticks',
  'microtasks',
  'tasks',
  'frame',
  'idle',
  'timers',
  'io',
  'promises',
] as const;
export type QueueName = (typeof QUEUES)[number];

const QUEUE_OF_KIND = new Map<string, QueueName>([
  ['tick', 'ticks'],
  ['microtask', 'microtasks'],
  ['frame', 'frame'],
  ['idle', 'idle'],
  ['timer', 'timers'],
  ['io', 'io'],
]);

// These bring messages, but are open handles and not messages that wait their turn.
const HANDLES = new Set(['Worker', 'MessagePort']);

export interface Queue {
  /** The first few, next to run first. */
  head: TaskRef[];
  length: number;
}

const ALWAYS: QueueName[] = ['microtasks', 'tasks', 'timers', 'io'];
const HEAD = 8;

export class Queues {
  readonly #run: Run;
  readonly #inOrder: TaskRef[];
  readonly #queueOf: QueueName[];
  readonly #used: Record<'folded' | 'unfolded', QueueName[][]>;

  constructor(run: Run) {
    const { tasks } = run;
    this.#run = run;
    this.#inOrder = range(0, tasks.left.length).sort((a, b) => tasks.left[a] - tasks.left[b]);
    this.#queueOf = tasks.kind.map((kind, task) =>
      HANDLES.has(run.strings[tasks.api[task]])
        ? 'io'
        : (QUEUE_OF_KIND.get(run.strings[kind]) ?? 'tasks'),
    );
    this.#used = { folded: this.#namesInUse(true), unfolded: this.#namesInUse(false) };
  }

  nameOf(task: TaskRef): QueueName | undefined {
    return this.#queueOf[task];
  }

  isJob(task: TaskRef): boolean {
    return this.#queueOf[task] === 'ticks' || this.#queueOf[task] === 'microtasks';
  }

  /** What waits on `thread` after `step`, in each queue that has any use there. */
  after(step: StepRef, thread: ThreadRef, folded: boolean): Map<QueueName, Queue> {
    const { tasks } = this.#run;
    const inOrder = this.#inOrder;
    const names = this.#used[folded ? 'folded' : 'unfolded'][thread];
    const queues = new Map<QueueName, Queue>(names.map((name) => [name, { head: [], length: 0 }]));
    const first = firstWhere(inOrder.length, (index) => tasks.left[inOrder[index]] > step);
    for (let index = first; index < inOrder.length; index++) {
      const task = inOrder[index];
      if (tasks.by[task] > step || tasks.thread[task] !== thread) continue;
      const name = tasks.queued[task] <= step ? this.#queueOf[task] : this.#waitsIn(task);
      const queue = name && queues.get(name);
      if (!queue || (folded && this.isFolded(task))) continue;
      if (queue.length++ < HEAD) queue.head.push(task);
    }
    return queues;
  }

  /** The later stages of a user's call, such as the read in `readFile`, are still the user's I/O. */
  isFolded(task: TaskRef): boolean {
    const { tasks, strings } = this.#run;
    return (
      tasks.builtin[task] === 1 && (strings[tasks.kind[task]] !== 'io' || tasks.from[task] < 0)
    );
  }

  /** For each thread. */
  #namesInUse(folded: boolean): QueueName[][] {
    const { tasks, threads } = this.#run;
    const used = threads.map(
      ({ loop }) => new Set([...ALWAYS, loop === 'node' ? 'ticks' : 'frame']),
    );
    this.#queueOf.forEach((queue, task) => {
      if (folded && this.isFolded(task)) return;
      const names = used[tasks.thread[task]].add(queue);
      if (queue === 'microtasks' && tasks.by[task] < tasks.queued[task]) names.add('promises');
    });
    return used.map((names) => QUEUES.filter((name) => names.has(name)));
  }

  #waitsIn(task: TaskRef): QueueName | undefined {
    return this.#queueOf[task] === 'microtasks' && this.#run.tasks.by[task] >= 0
      ? 'promises'
      : undefined;
  }
}
