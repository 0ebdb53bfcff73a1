// `WebContents`: the public face of contents.ts.
import { EventEmitter } from '../../internal/events/emitter.ts';
import { nextTick } from '../../internal/loop/ticks.ts';
import { process } from '../../internal/process/object.ts';
import { validateFunction, validateObject, validateString } from '../../internal/validate.ts';
import type { Preferences } from '../protocol.ts';
import { type FileOptions, urlOfFile } from './addresses.ts';
import { Contents, type Owner } from './contents.ts';
import { destroyedError } from './events.ts';
import { IpcMain } from './ipc.ts';
import { toPorts } from './ports.ts';

const allContents = new WeakMap<WebContents, Contents>();
let lastId = 0;

export const contentsOf = (face: WebContents): Contents => allContents.get(face)!;

function living(face: WebContents): Contents {
  if (contentsOf(face).isDestroyed) throw destroyedError();
  return contentsOf(face);
}

export class WebFrameMain {
  ipc = new IpcMain();
  processId: number;
  routingId = 1;
  parent = null;
  #face: WebContents;

  constructor(face: WebContents) {
    this.#face = face;
    this.processId = face.id;
  }

  get url(): string {
    return this.#face.getURL();
  }

  get top(): this {
    return this;
  }

  send(channel: string, ...args: unknown[]): void {
    this.#face.send(channel, ...args);
  }

  postMessage(channel: string, message: unknown, transfer?: unknown): void {
    this.#face.postMessage(channel, message, transfer);
  }

  executeJavaScript(code: string): Promise<unknown> {
    return this.#face.executeJavaScript(code);
  }
}

export class WebContents extends EventEmitter {
  id = ++lastId;
  ipc = new IpcMain();
  mainFrame = new WebFrameMain(this);
  #throttles: boolean;

  constructor(owner: Owner, preferences: Preferences, throttles: boolean) {
    super();
    const contents = new Contents(this, owner, preferences);
    allContents.set(this, contents);
    this.#throttles = throttles;
    for (const change of ['newListener', 'removeListener']) {
      this.on(change, (name) => {
        if (name === 'console-message') nextTick(() => contents.refreshView());
      });
    }
  }

  loadURL(url: string): Promise<void> {
    validateString(url, 'url');
    return living(this).load(url);
  }

  loadFile(path: string, options: FileOptions = {}): Promise<void> {
    validateString(path, 'filePath');
    validateObject(options, 'options');
    return this.loadURL(urlOfFile(path, options));
  }

  reload(): void {
    if (living(this).page) this.loadURL(this.getURL());
  }

  reloadIgnoringCache(): void {
    this.reload();
  }

  send(channel: string, ...args: unknown[]): void {
    validateString(channel, 'channel');
    living(this).page?.tell(['message', channel, args]);
  }

  postMessage(channel: string, message: unknown, transfer: unknown = []): void {
    validateString(channel, 'channel');
    const ports = toPorts(transfer);
    living(this).page?.tell(['message', channel, [message], ports], ports);
  }

  executeJavaScript(code: string): Promise<unknown> {
    validateString(code, 'code');
    const contents = living(this);
    if (contents.page && !contents.isLoading) return contents.page.evaluate(code);
    return new Promise((resolve) => {
      this.once('did-stop-loading', () => resolve(contents.page?.evaluate(code)));
    });
  }

  /** Pages open no windows here, so there is never anything to ask. */
  setWindowOpenHandler(handler: unknown): void {
    validateFunction(handler, 'handler');
  }

  forcefullyCrashRenderer(): void {
    living(this).kill();
  }

  get backgroundThrottling(): boolean {
    return this.#throttles;
  }

  set backgroundThrottling(allowed: boolean) {
    this.#throttles = Boolean(allowed);
    living(this).refreshView();
  }

  getBackgroundThrottling(): boolean {
    return this.#throttles;
  }

  setBackgroundThrottling(allowed: boolean): void {
    this.backgroundThrottling = allowed;
  }

  getURL(): string {
    return living(this).url;
  }

  getTitle(): string {
    return living(this).title;
  }

  getType(): string {
    return 'window';
  }

  getOSProcessId(): number {
    return process.pid;
  }

  isLoading(): boolean {
    return living(this).isLoading;
  }

  isLoadingMainFrame(): boolean {
    return this.isLoading();
  }

  isCrashed(): boolean {
    return living(this).isCrashed;
  }

  isDestroyed(): boolean {
    return contentsOf(this).isDestroyed;
  }

  isDevToolsOpened(): boolean {
    return false;
  }
}
