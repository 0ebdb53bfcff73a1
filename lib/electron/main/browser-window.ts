// `BrowserWindow`. Nothing is displayed, so a window is only the state that its page can notice.
import { EventEmitter } from '../../internal/events/emitter.ts';
import { nextTick } from '../../internal/loop/ticks.ts';
import { validateNumber, validateObject, validateString } from '../../internal/validate.ts';
import type { FileOptions } from './addresses.ts';
import { app, cancelQuitting, noteWindowClosed, openWindows } from './app.ts';
import type { Owner } from './contents.ts';
import { announce, destroyedError } from './events.ts';
import { contentsOf, WebContents } from './web-contents.ts';
import { preferencesOf, type WindowOptions } from './window-options.ts';

type Bounds = Record<'x' | 'y' | 'width' | 'height', number>;

let focused: BrowserWindow | null = null;

function changed(bounds: Bounds, given: Partial<Bounds>): Bounds {
  const result = { ...bounds };
  for (const name of ['x', 'y', 'width', 'height'] as const) {
    result[name] = given[name] ?? bounds[name];
    validateNumber(result[name], name);
  }
  return result;
}

export class BrowserWindow extends EventEmitter {
  id: number;
  #webContents: WebContents;
  #parent: BrowserWindow | null;
  #bounds: Bounds;
  #title: string;
  #isShown: boolean;
  #isMinimized = false;
  #isMaximized = false;
  #isClosing = false;
  /** A window that has never been shown tells its page that it is visible. */
  #feignsVisibility: boolean;
  #isPainted = false;

  constructor(options: WindowOptions = {}) {
    super();
    if (!app.isReady()) throw new Error('Cannot create BrowserWindow before app is ready');
    validateObject(options, 'options');
    this.#bounds = changed({ x: 0, y: 0, width: 800, height: 600 }, options);
    this.#title = `${options.title ?? app.name}`;
    this.#parent = options.parent instanceof BrowserWindow ? options.parent : null;
    this.#isShown = Boolean(options.show ?? true);
    this.#feignsVisibility = !this.#isShown && options.paintWhenInitiallyHidden !== false;
    const throttles = Boolean(options.webPreferences?.backgroundThrottling ?? true);
    this.#webContents = new WebContents(this.#asOwner(), preferencesOf(options), throttles);
    this.id = this.#webContents.id;
    openWindows.add(this);
    if (this.#isShown) nextTick(() => this.isDestroyed() || this.focus());
    announce(app, 'web-contents-created', this.#webContents);
    announce(app, 'browser-window-created', this);
  }

  #asOwner(): Owner {
    return {
      view: () => {
        const isAway = !this.isVisible() && this.#webContents.backgroundThrottling;
        const hidden = isAway && !this.#feignsVisibility;
        const { width, height } = this.#bounds;
        return { hidden, throttled: hidden || (isAway && this.#isPainted), width, height };
      },
      painted: () => {
        if (!this.isVisible() && !this.#feignsVisibility) return;
        this.#isPainted = true;
        announce(this, 'ready-to-show');
        if (this.#feignsVisibility) contentsOf(this.#webContents).refreshView();
      },
      title: (title) => {
        if (announce(this, 'page-title-updated', title, true)) this.#title = title;
      },
      ask: (method, args) => Reflect.apply(this[method], this, args),
    };
  }

  static getAllWindows = (): BrowserWindow[] => [...openWindows] as BrowserWindow[];
  static getFocusedWindow = (): BrowserWindow | null => focused;

  static fromId = (id: number): BrowserWindow | null =>
    BrowserWindow.getAllWindows().find((window) => window.id === id) ?? null;

  static fromWebContents = (contents: unknown): BrowserWindow | null =>
    BrowserWindow.getAllWindows().find((window) => window.#webContents === contents) ?? null;

  #requireOpen(): void {
    if (this.isDestroyed()) throw destroyedError();
  }

  get webContents(): WebContents {
    this.#requireOpen();
    return this.#webContents;
  }

  loadURL(url: string): Promise<void> {
    return this.webContents.loadURL(url);
  }

  loadFile(path: string, options?: FileOptions): Promise<void> {
    return this.webContents.loadFile(path, options);
  }

  reload(): void {
    this.webContents.reload();
  }

  close(): void {
    this.#requireOpen();
    if (this.#isClosing) return;
    this.#isClosing = true;
    const finish = (refused: boolean) => {
      this.#isClosing = false;
      if (refused) cancelQuitting();
      else this.destroy();
    };
    if (announce(this, 'close')) contentsOf(this.#webContents).unload(finish);
    else finish(true);
  }

  destroy(): void {
    if (this.isDestroyed()) return;
    for (const child of this.getChildWindows()) child.destroy();
    if (!openWindows.delete(this)) return;
    if (focused === this) focused = null;
    contentsOf(this.#webContents).destroy();
    announce(this, 'closed');
    noteWindowClosed();
  }

  isDestroyed(): boolean {
    return !openWindows.has(this);
  }

  #change(event: string, isNeeded: boolean, apply: () => void): void {
    this.#requireOpen();
    if (!isNeeded) return;
    apply();
    contentsOf(this.#webContents).refreshView();
    announce(this, event);
  }

  #setShown(shown: boolean): void {
    this.#change(shown ? 'show' : 'hide', shown !== this.#isShown || this.#feignsVisibility, () => {
      this.#isShown = shown;
      this.#feignsVisibility = false;
    });
  }

  showInactive(): void {
    this.restore();
    this.#setShown(true);
  }

  show(): void {
    this.showInactive();
    if (!this.isDestroyed()) this.focus();
  }

  hide(): void {
    this.blur();
    this.#setShown(false);
  }

  isVisible(): boolean {
    this.#requireOpen();
    return this.#isShown && !this.#isMinimized;
  }

  minimize(): void {
    this.blur();
    this.#change('minimize', !this.#isMinimized, () => (this.#isMinimized = true));
  }

  restore(): void {
    this.#change('restore', this.#isMinimized, () => (this.#isMinimized = false));
  }

  isMinimized(): boolean {
    return this.#isMinimized;
  }

  maximize(): void {
    this.showInactive();
    this.#change('maximize', !this.#isMaximized, () => (this.#isMaximized = true));
  }

  unmaximize(): void {
    this.#change('unmaximize', this.#isMaximized, () => (this.#isMaximized = false));
  }

  isMaximized(): boolean {
    return this.#isMaximized;
  }

  focus(): void {
    if (!this.isVisible() || focused === this) return;
    focused?.blur();
    focused = this;
    announce(this, 'focus');
    announce(app, 'browser-window-focus', this);
  }

  blur(): void {
    if (focused !== this) return;
    focused = null;
    announce(this, 'blur');
    announce(app, 'browser-window-blur', this);
  }

  isFocused(): boolean {
    return focused === this;
  }

  get title(): string {
    return this.getTitle();
  }

  set title(title: string) {
    this.setTitle(title);
  }

  getTitle(): string {
    this.#requireOpen();
    return this.#title;
  }

  setTitle(title: string): void {
    this.#requireOpen();
    validateString(title, 'title');
    this.#title = title;
  }

  getBounds(): Bounds {
    this.#requireOpen();
    return { ...this.#bounds };
  }

  setBounds(given: Partial<Bounds>): void {
    const before = this.getBounds();
    const after = changed(before, given);
    const apply = () => (this.#bounds = after);
    this.#change('resize', after.width !== before.width || after.height !== before.height, apply);
    this.#change('move', after.x !== before.x || after.y !== before.y, apply);
  }

  getSize(): number[] {
    const { width, height } = this.getBounds();
    return [width, height];
  }

  setSize(width: number, height: number): void {
    this.setBounds({ width, height });
  }

  getPosition(): number[] {
    const { x, y } = this.getBounds();
    return [x, y];
  }

  setPosition(x: number, y: number): void {
    this.setBounds({ x, y });
  }

  getParentWindow(): BrowserWindow | null {
    return this.#parent;
  }

  getChildWindows(): BrowserWindow[] {
    return BrowserWindow.getAllWindows().filter((window) => window.#parent === this);
  }
}

// A window has no frame, so its content is all of it.
const { getBounds, setBounds, getSize, setSize } = BrowserWindow.prototype;
Object.assign(BrowserWindow.prototype, {
  getContentBounds: getBounds,
  setContentBounds: setBounds,
  getContentSize: getSize,
  setContentSize: setSize,
});
