// What the callback and the promise `Interface` share. Packages replace `_writeToOutput`,
// `_ttyWrite` and `_refreshLine`, and read `line` and `cursor`, so all goes through those.
import { abortedBy, codedError, invalidArgValue } from '../errors.ts';
import { iterateEvents } from '../events/awaiting.ts';
import { EventEmitter } from '../events/emitter.ts';
import { onAbort } from '../events/listeners.ts';
import { nextTick } from '../loop/ticks.ts';
import { process } from '../process/object.ts';
import { defineMembers, inherit, type Members } from '../streams/base.ts';
import { createDecoder, type Decoder } from '../streams/state.ts';
import type { AnyStream } from '../streams/types.ts';
import {
  type Signal,
  validateAbortSignal,
  validateArray,
  validateNumber,
  validateString,
  validateUint32,
} from '../validate.ts';
import type { Position } from './display.ts';
import type { Editor } from './editor.ts';
import { ESCAPE_TIMEOUT, emitKeypressEvents } from './keypress.ts';
import type { Key } from './keys.ts';
import { LineSplitter } from './lines.ts';

interface Options {
  input: AnyStream;
  output?: AnyStream;
  completer?: Callback;
  terminal?: boolean;
  history?: string[];
  historySize?: number;
  removeHistoryDuplicates?: boolean;
  prompt?: string;
  crlfDelay?: number;
  escapeCodeTimeout?: number;
  tabSize?: number;
  signal?: Signal;
}

interface Question {
  answer(line: string): void;
  fail?(error: unknown): void;
  formerPrompt: string;
  leaveSignal?(): void;
}

const STATE = Symbol('state');
/** Lines that wait for an iterator, beyond which the input is paused. */
const LINES_AHEAD = 1024;

export interface Interface
  extends EventEmitter,
    Required<Omit<Options, 'prompt' | 'signal' | 'completer'>> {
  [STATE]: {
    decoder: Decoder;
    splitter: LineSplitter;
    editor?: Editor;
    question?: Question;
    iterator?: AsyncIterableIterator<string>;
  };
  completer: Callback | undefined;
  line: string;
  cursor: number;
  prevRows: number;
  historyIndex: number;
  isCompletionEnabled: boolean;
  paused: boolean;
  closed: boolean;
  readonly columns: number;
  _prompt: string;
  setPrompt(prompt: string): void;
  getPrompt(): string;
  prompt(preserveCursor?: boolean): void;
  write(data: string | Uint8Array | null, key?: Key): void;
  pause(): Interface;
  resume(): Interface;
  close(): void;
  clearLine(): void;
  getCursorPos(): Position;
  [Symbol.dispose](): void;
  [Symbol.asyncIterator](): AsyncIterableIterator<string>;
  _abort(error: Error): void;
  _complete(text: string, callback: Callback): void;
  _getCursorPos(): Position;
  _normalWrite(data: string | Uint8Array): void;
  _onLine(line: string): void;
  _refreshLine(): void;
  _setRawMode(isRaw: boolean): void;
  _ttyWrite(text: string | undefined, key?: Key): void;
  _writeToOutput(text: string): void;
}

const display = () => load<typeof import('./display.ts')>('./display.ts');
const isDumb = () => process.env.TERM === 'dumb';

function refuseIfClosed(self: Interface): void {
  if (self.closed) throw codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
}

function checkedSettings(options: Options) {
  const { input, output, completer, history = [], historySize = 30, tabSize = 8 } = options;
  const { escapeCodeTimeout = ESCAPE_TIMEOUT, prompt = '> ' } = options;
  validateUint32(tabSize, 'tabSize', 1);
  if (!Number.isFinite(escapeCodeTimeout)) {
    throw invalidArgValue('input.escapeCodeTimeout', escapeCodeTimeout);
  }
  validateAbortSignal(options.signal, 'options.signal');
  if (completer !== undefined && typeof completer !== 'function') {
    throw invalidArgValue('completer', completer);
  }
  validateArray(history, 'history');
  validateNumber(historySize, 'historySize', 0);
  return {
    ...{ input, output, completer, history, historySize, tabSize, escapeCodeTimeout },
    terminal: Boolean(options.terminal ?? output?.isTTY),
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    crlfDelay: Math.max(100, options.crlfDelay || 0),
    _prompt: prompt,
  };
}

function initInterface(self: Interface, [input, output, completer, terminal]: AnyStream[]) {
  const options: Options = input?.input ? input : { input, output, completer, terminal };
  Object.assign(self, checkedSettings(options));
  Object.assign(self, { line: '', cursor: 0, prevRows: 0, historyIndex: -1 });
  self.isCompletionEnabled = true;
  self[STATE] = { decoder: createDecoder('utf8'), splitter: new LineSplitter() };
  EventEmitter.call(self);

  const listen = (emitter: AnyStream, name: string, listener: Callback) => {
    emitter.on(name, listener);
    stops.push(() => emitter.removeListener(name, listener));
  };
  const stops: (() => void)[] = [];
  self.once('close', () => {
    for (const stop of stops) stop();
  });
  listen(self.input, 'error', (error) => self.emit('error', error));
  listen(self.input, 'end', () => {
    const rest = self.terminal ? self.line : self[STATE].splitter.rest;
    if (rest) self.emit('line', rest);
    self.close();
  });
  if (self.terminal) {
    emitKeypressEvents(self.input, self);
    listen(self.input, 'keypress', (text, key) => self._ttyWrite(text, key));
    self._setRawMode(true);
    if (self.output) listen(self.output, 'resize', () => self._refreshLine());
  } else {
    listen(self.input, 'data', (data) => self._normalWrite(data));
  }
  if (options.signal?.aborted) nextTick(() => self.close());
  else if (options.signal) stops.push(onAbort(options.signal, () => self.close()));
  self.input.resume();
}

function takeQuestion(self: Interface): Question | undefined {
  const { question } = self[STATE];
  if (!question) return undefined;
  self[STATE].question = undefined;
  question.leaveSignal?.();
  self.setPrompt(question.formerPrompt);
  return question;
}

/** While one question is open, another only shows its prompt again. */
export function ask(
  self: Interface,
  query: string,
  signal: Signal | undefined,
  replies: Pick<Question, 'answer' | 'fail'>,
): void {
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) {
    replies.fail?.(abortedBy(signal));
    return;
  }
  refuseIfClosed(self);
  const withdraw = () => {
    takeQuestion(self);
    self.clearLine();
    replies.fail?.(abortedBy(signal!));
  };
  if (!self[STATE].question) {
    const leaveSignal = signal && onAbort(signal, withdraw);
    self[STATE].question = { ...replies, formerPrompt: self._prompt, leaveSignal };
    self.setPrompt(query);
  }
  self.prompt();
}

/** A terminal that has no cursor movement: characters are only added, and lines only ended. */
function pressDumbly(self: Interface, text: string | undefined, key: Key): void {
  if (key.name === 'escape') return;
  if (key.ctrl && key.name === 'c') return void (self.emit('SIGINT') || self.close());
  if (key.ctrl && key.name === 'd') {
    self.close();
    return;
  }
  const { returns } = self[STATE].splitter;
  const followsReturn = returns.take(self.crlfDelay);
  if (key.name === 'return') returns.saw();
  if (key.name === 'return' || (key.name === 'enter' && !followsReturn)) {
    const { line } = self;
    self.clearLine();
    self._onLine(line);
  } else if (key.name !== 'enter' && text) {
    self.line += text;
    self.cursor += text.length;
    self._writeToOutput(text);
  }
}

const members: Members<Interface> = {
  get columns() {
    return this.output?.columns || Infinity;
  },

  setPrompt(prompt) {
    this._prompt = prompt;
  },

  getPrompt() {
    return this._prompt;
  },

  prompt(preserveCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || isDumb()) return this._writeToOutput(this._prompt);
    if (!preserveCursor) this.cursor = 0;
    this._refreshLine();
  },

  write(data, key) {
    refuseIfClosed(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data as string, key);
    else if (data !== undefined) this._normalWrite(data!);
  },

  pause() {
    refuseIfClosed(this);
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    refuseIfClosed(this);
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  },

  clearLine() {
    display().shiftCursor(this, Infinity);
    this._writeToOutput('\r\n');
    this.line = '';
    this.cursor = this.prevRows = 0;
  },

  getCursorPos() {
    return display().positionAfter(this, this._prompt + this.line.slice(0, this.cursor));
  },

  [Symbol.dispose]() {
    this.close();
  },

  [Symbol.asyncIterator]() {
    const options = { close: ['close'], highWaterMark: LINES_AHEAD };
    this[STATE].iterator ??= iterateEvents(this, 'line', options, (line) => line as string);
    return this[STATE].iterator;
  },

  _abort(error) {
    this.close();
    this[STATE].question?.fail?.(error);
  },

  _getCursorPos() {
    return this.getCursorPos();
  },

  _normalWrite(data) {
    const { decoder, splitter } = this[STATE];
    for (const line of splitter.split(decoder.write(data), this.crlfDelay)) this._onLine(line);
  },

  _onLine(line) {
    const question = takeQuestion(this);
    if (question) question.answer(line);
    else this.emit('line', line);
  },

  _refreshLine() {
    display().redraw(this);
  },

  _setRawMode(isRaw) {
    this.input.setRawMode?.(isRaw);
  },

  _ttyWrite(text, key) {
    if (isDumb()) return pressDumbly(this, text, key ?? {});
    this[STATE].editor ??= new (load<typeof import('./editor.ts')>('./editor.ts').Editor)(this);
    this[STATE].editor.press(text, key ?? {});
  },

  _writeToOutput(text) {
    validateString(text, 'stringToWrite');
    this.output?.write(text);
  },
};

/** Each kind of interface brings its own `question` and way to call a completer. */
export function defineInterfaceClass<Own>(own: Own & Members<Interface>) {
  const Interface = function (this: Interface, ...args: unknown[]) {
    if (!(this instanceof Interface)) return Reflect.construct(Interface, args);
    initInterface(this, args);
  } as unknown as { new (...args: unknown[]): Interface & Own; prototype: object };
  inherit(Interface, EventEmitter);
  defineMembers(Interface.prototype, members);
  defineMembers(Interface.prototype, own);
  return Interface;
}

export function askForPromise(this: Interface, query: string, options?: { signal?: Signal }) {
  return new Promise<string>((answer, fail) => ask(this, query, options?.signal, { answer, fail }));
}
