// What is in one window: its page, and the events of loading, closing and crashing.
import type { EventEmitter } from '../../internal/events/emitter.ts';
import { nextTick } from '../../internal/loop/ticks.ts';
import { writeFully } from '../../internal/output.ts';
import { URL } from '../../internal/url/url.ts';
import { EXIT_CRASHED, type PageNews, type Preferences, type View } from '../protocol.ts';
import { fileBehind } from './addresses.ts';
import { app } from './app.ts';
import { announce, ElectronEvent } from './events.ts';
import { loadError, noteFailure } from './failures.ts';
import { sharedTurns } from './input.ts';
import { ipcNews } from './ipc.ts';
import { Renderer } from './renderer.ts';

/** What the contents need of their window. */
export interface Owner extends Pick<PageNews, 'ask' | 'title'> {
  view(): Omit<View, 'forwardsConsole'>;
  painted(): void;
}

type Face = Parameters<typeof ipcNews>[0] & EventEmitter;

const CONSOLE_LEVELS = ['debug', 'info', 'warning', 'error'];

export class Contents {
  url = '';
  title = '';
  isDestroyed = false;
  isCrashed = false;
  /** None until the first load. */
  page: Renderer | undefined;
  /** The `WebContents`, on which the events are emitted. */
  #face: Face;
  #owner: Owner;
  #preferences: Preferences;
  #loading: PromiseWithResolvers<void> | undefined;
  /** Pages that a later load has replaced, while they unload. */
  #leaving = new Set<Renderer>();

  constructor(face: Face, owner: Owner, preferences: Preferences) {
    this.#face = face;
    this.#owner = owner;
    this.#preferences = preferences;
  }

  get isLoading(): boolean {
    return this.#loading !== undefined;
  }

  #view(): View {
    const forwardsConsole = this.#face.listenerCount('console-message') > 0;
    return { ...this.#owner.view(), forwardsConsole };
  }

  refreshView(): void {
    this.page?.tell(['view', this.#view()]);
  }

  load(given: string): Promise<void> {
    const url = URL.parse(given)?.href;
    const file = url?.startsWith('file:') ? fileBehind(url) : undefined;
    this.#abortLoad();
    const loading = Promise.withResolvers<void>();
    // Most programs ignore the promise and listen for `did-fail-load`.
    loading.promise.catch(() => {});
    this.#loading = loading;
    this.url = url ?? given;
    this.isCrashed = false;

    const former = this.page;
    const page: Renderer = new Renderer(this.#newsOf(() => page));
    this.page = page;
    const start = () => {
      if (this.#loading !== loading) return;
      announce(this.#face, 'did-start-loading');
      if (url === undefined) {
        page.stop();
        return this.#fail(-300, 'ERR_INVALID_URL', 'it is not a URL');
      }
      const { id } = this.#face;
      page.start(
        { ...this.#preferences, id, url, file, view: this.#view(), turns: sharedTurns() },
        (code, outOfMemory) => this.page === page && this.#gone(code, outOfMemory),
      );
    };
    if (former) {
      this.#leaving.add(former);
      former.unload(false, () => this.#leaving.delete(former) && start());
    } else {
      // Later, so that the page starts with what the program sets up in the lines that follow.
      nextTick(start);
    }
    return loading.promise;
  }

  #newsOf(page: () => Renderer): PageNews {
    const face = this.#face;
    const whileCurrent =
      <Args extends unknown[]>(hear: (...args: Args) => void) =>
      (...args: Args) => {
        if (this.page === page()) hear(...args);
      };
    return {
      ...ipcNews(face, page),
      domReady: whileCurrent(() => announce(face, 'dom-ready')),
      loaded: whileCurrent(() => this.#loaded()),
      notLoaded: whileCurrent((code, name, problem) => this.#fail(code, name, problem)),
      title: whileCurrent((title) => {
        this.title = title;
        this.#owner.title(title);
        announce(face, 'page-title-updated', title, true);
      }),
      ask: whileCurrent(this.#owner.ask),
      preloadError: (error) => announce(face, 'preload-error', this.#preferences.preload, error),
      console(level, message) {
        const details = Object.assign(new ElectronEvent(), { level, message });
        face.emit('console-message', details, CONSOLE_LEVELS.indexOf(level), message);
      },
    };
  }

  #loaded(): void {
    const { page } = this;
    this.#loading?.resolve();
    this.#loading = undefined;
    for (const name of ['did-finish-load', 'did-stop-loading']) {
      if (this.page === page) announce(this.#face, name);
    }
    if (this.page === page) this.#owner.painted();
  }

  #rejectLoad(errno: number, code: string): void {
    this.#loading?.reject(loadError(errno, code, this.url));
    this.#loading = undefined;
  }

  #abortLoad(): void {
    this.#rejectLoad(-3, 'ERR_ABORTED');
  }

  #fail(errno: number, code: string, problem: string): void {
    writeFully(2, `bucle: window ${this.#face.id} cannot load ${this.url}: ${problem}\n`);
    this.#rejectLoad(errno, code);
    announce(this.#face, 'did-fail-load', errno, code, this.url, true);
    announce(this.#face, 'did-stop-loading');
  }

  /** For `forcefullyCrashRenderer`. */
  kill(): void {
    const { page } = this;
    if (!page || this.isCrashed) return;
    page.stop();
    nextTick(() => this.page === page && this.#gone(EXIT_CRASHED, false));
  }

  #gone(exitCode: number, outOfMemory: boolean): void {
    const byCode = { 0: 'clean-exit', [EXIT_CRASHED]: 'crashed' }[exitCode] ?? 'abnormal-exit';
    const details = { reason: outOfMemory ? 'oom' : byCode, exitCode };
    const name = 'render-process-gone';
    this.isCrashed = true;
    this.#rejectLoad(-2, 'ERR_FAILED');
    if (exitCode !== 0 && this.#face.listenerCount(name) + app.listenerCount(name) === 0) {
      const message = `window ${this.#face.id} is gone: ${details.reason}, exit code ${exitCode}`;
      writeFully(2, `bucle: ${message}\n`);
      noteFailure(message, message);
    }
    announce(this.#face, name, details);
    announce(app, name, this.#face, details);
  }

  /** Calls `done` later, and says whether the page has refused. */
  unload(done: (refused: boolean) => void, mayRefuse = true): void {
    if (!this.page) nextTick(done, false);
    this.page?.unload(mayRefuse, (refused) => {
      // A listener prevents this default to overrule the page.
      if (refused && !announce(this.#face, 'will-prevent-unload')) this.unload(done, false);
      else done(refused);
    });
  }

  destroy(): void {
    const pages = [this.page, ...this.#leaving];
    this.isDestroyed = true;
    this.page = undefined;
    this.#abortLoad();
    for (const page of pages) page?.stop();
    this.#face.emit('destroyed');
  }
}
