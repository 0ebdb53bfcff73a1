import type { TaskRef } from '../format.ts';
import type { Moment } from '../model/moment.ts';
import type { Queue, QueueName } from '../model/queues.ts';
import { NONE, type Recording } from '../model/recording.ts';
import { el, fill } from '../widgets/dom.ts';
import { duration, say, wordFor, words } from '../words/index.ts';
import { card, type Panel, scroller } from './panel.ts';

type State = 'running' | 'added' | 'waiting';

function chip({ recording, isMidway }: Moment, task: TaskRef, state: State): HTMLElement {
  const { tasks, strings, places } = recording.run;
  const api = recording.api(task);
  const name = wordFor(words.names, strings[tasks.name[task]]);
  const from = tasks.from[task];
  const delay = tasks.delay[task] > 0 ? duration(tasks.delay[task] * 1000) : '';
  const said = state === 'waiting' ? '' : words[state];
  return el(
    'li',
    {
      // The trace does not say after which of a step's calls it asked for a task.
      class: `chip ${state}${state === 'added' && isMidway ? ' coming' : ''}`,
      'data-tone': strings[tasks.kind[task]],
      title: [name, api, delay, recording.where(from), said].filter(Boolean).join(' · '),
    },
    el('code', {}, name || api),
    delay !== '' && el('small', {}, delay),
    from !== NONE && el('small', {}, `:${places.line[from]}`),
    said !== '' && el('span', 'unseen', said),
  );
}

function row(moment: Moment, name: QueueName, { head, length }: Queue): HTMLElement {
  const { recording, step, folded } = moment;
  const { tasks, steps } = recording.run;
  const own = steps.task[step] ?? NONE;
  const isRunning = recording.queues.nameOf(own) === name;
  const entered = name === 'promises' ? tasks.by : tasks.queued;
  const waiting = head.filter((task) => task !== own);
  const count = length - head.length;
  return el(
    'div',
    { class: 'queue', 'data-queue': name },
    el('h3', {}, words.queues[name]),
    el(
      'ol',
      {},
      isRunning && !(folded && recording.queues.isFolded(own)) && chip(moment, own, 'running'),
      ...waiting.map((task) => chip(moment, task, entered[task] === step ? 'added' : 'waiting')),
      count > 0 && el('li', 'more', say(words.more, { count })),
    ),
  );
}

/** What waits after the step, with the task that it took and those that it added picked out. */
export function queues(recording: Recording): Panel {
  const body = scroller(words.waiting);
  const legend = el(
    'span',
    { class: 'legend', 'aria-hidden': true },
    el('span', 'key running', words.running),
    el('span', 'key added', words.added),
  );
  return {
    element: card('queues', words.waiting, [body], legend),
    show(moment) {
      const { step, folded } = moment;
      const last = Math.min(step, recording.end - 1);
      const waiting = recording.queues.after(last, recording.thread(step), folded);
      fill(body, ...[...waiting].map(([name, queue]) => row(moment, name, queue)));
    },
  };
}
