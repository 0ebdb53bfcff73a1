// One page's thread, as the main process holds it. Each load or reload has a new one.
import type { PortHandle } from '../../internal/clone/kinds.ts';
import { LooseEnd } from '../../internal/clone/node-kinds.ts';
import { setImmediate } from '../../internal/loop/immediates.ts';
import { clearTimeout, setTimeout } from '../../internal/loop/timers.ts';
import { createChannel, Endpoint } from '../../internal/threads/endpoint.ts';
import {
  nativeThreads,
  type ThreadHandle,
  type ThreadListener,
} from '../../internal/threads/thread.ts';
import { answer, enrol, type Member, received, withdraw } from '../../web/workers/census.ts';
import {
  listenerFor,
  type Note,
  type Outcome,
  type PageNews,
  postValues,
  type Settings,
  type ToMain,
  type ToWindow,
} from '../protocol.ts';
import { noteFailure } from './failures.ts';
import { noteUnplayed } from './input.ts';

const native = binding<{
  start(name: string, end: PortHandle, listener: ThreadListener): ThreadHandle;
}>('windows');

/** A page that is stuck must not keep its window from closing. */
const UNLOAD_PATIENCE = 2000;
const UNCLONEABLE = 'Failed to serialize arguments';

export class Renderer implements Member {
  static #blocked = new Set<Renderer>();

  #line: Endpoint;
  #farEnd: PortHandle;
  #replies: Endpoint | undefined;
  #thread: ThreadHandle | undefined;
  #isStopped = false;
  #round = 0;
  #count = 0;
  #lastEvaluation = 0;
  #evaluations = new Map<number, PromiseWithResolvers<unknown>>();
  #onUnloaded: ((refused: boolean) => void)[] = [];

  /** Notes wait from now on, until the page has started. */
  constructor(news: PageNews) {
    const handlers: ToMain = {
      ...news,
      sendSync: (channel, args) => {
        Renderer.#blocked.add(this);
        try {
          news.sendSync(channel, args);
        } finally {
          if (Renderer.#blocked.has(this)) this.#noteIdle();
        }
      },
      evaluated: (id, [succeeded, value]) => {
        const { resolve, reject } = this.#evaluations.get(id)!;
        this.#evaluations.delete(id);
        (succeeded ? resolve : reject)(value);
      },
      unloaded: (refused) => this.#unloaded(refused),
      failed: noteFailure,
      unplayed: noteUnplayed,
      census: (round, count) => {
        this.#count = count;
        if (round === this.#round) this.#noteIdle();
      },
    };
    const [near, far] = createChannel();
    this.#farEnd = far;
    this.#line = new Endpoint(
      near,
      listenerFor(handlers, () => received.count++),
    );
    this.#line.setStarted(true);
  }

  /** `onGone` hears of an exit that `stop` did not ask for. */
  start(settings: Omit<Settings, 'line'>, onGone: (code: number, outOfMemory: boolean) => void) {
    if (this.#isStopped) return;
    const [near, far] = createChannel();
    const line = new LooseEnd(this.#farEnd);
    this.#replies = new Endpoint(near, { message() {} });
    this.#replies.post({ ...settings, line }, [line]);
    this.#thread = native.start(`window ${settings.id}`, far, (code, outOfMemory) => {
      if (this.#isStopped) return;
      this.stop();
      onGone(code as number, outOfMemory!);
    });
    nativeThreads.setReferenced(this.#thread, false);
    enrol(this);
  }

  tell(note: Note<ToWindow>, ports?: object[]): void {
    postValues(this.#line, note, UNCLONEABLE, ports);
  }

  /** Ends the `sendSync` in which the page waits. */
  unblock(outcome: Outcome): void {
    postValues(this.#replies!, outcome, UNCLONEABLE);
    Renderer.#blocked.delete(this);
  }

  /** Call when nothing is left to run. True if any page was waiting in `sendSync`. */
  static breakDeadlocks(): boolean {
    const blocked = [...Renderer.#blocked];
    for (const each of blocked) each.unblock([false, 'event.returnValue was never set']);
    return blocked.length > 0;
  }

  /** As in Electron, it never settles if the page goes first. */
  evaluate(code: string): Promise<unknown> {
    const settlers = Promise.withResolvers();
    this.#evaluations.set(++this.#lastEvaluation, settlers);
    this.tell(['evaluate', this.#lastEvaluation, code]);
    return settlers.promise;
  }

  /** Lets the page read its messages and fire its last events. It is stopped unless it refuses. */
  unload(mayRefuse: boolean, done: (refused: boolean) => void): void {
    if (this.#isStopped || !this.#thread) {
      this.stop();
      setImmediate(done, false);
      return;
    }
    const timer = setTimeout(() => this.stop(), UNLOAD_PATIENCE);
    this.#onUnloaded.push((refused) => {
      clearTimeout(timer);
      done(refused);
    });
    this.tell(['unload', mayRefuse]);
  }

  #unloaded(refused: boolean): void {
    if (refused) this.#onUnloaded.shift()?.(true);
    else this.stop();
  }

  stop(): void {
    if (this.#isStopped) return;
    this.#isStopped = true;
    Renderer.#blocked.delete(this);
    this.#line.setStarted(false);
    this.#line.close();
    this.#replies?.close();
    if (this.#thread) {
      withdraw(this);
      nativeThreads.setReferenced(this.#thread, false);
      nativeThreads.terminate(this.#thread);
    }
    for (const done of this.#onUnloaded.splice(0)) done(false);
  }

  ask(): void {
    // It cannot answer, and can do nothing until the main process does.
    if (Renderer.#blocked.has(this)) {
      this.#noteIdle();
      return;
    }
    nativeThreads.setReferenced(this.#thread!, true);
    this.tell(['census', ++this.#round]);
  }

  #noteIdle(): void {
    nativeThreads.setReferenced(this.#thread!, false);
    answer(this, this.#count);
  }
}
