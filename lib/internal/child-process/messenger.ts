// One end of the channel between a parent and a child. It gives its owner, a `ChildProcess` or
// `process`, the members `send`, `disconnect`, `connected` and `channel`, and their events.
import type { Buffer } from '../buffer/buffer.ts';
import { codedError, invalidArgType, missingArgs } from '../errors.ts';
import { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import {
  type HandleOwner,
  ON_DATA,
  ON_END,
  QUEUED,
  type SocketResource,
  StreamHandle,
} from '../net/handle.ts';
import { errnoError } from '../system-error.ts';
import { validateObject } from '../validate.ts';
import { type Framing, framingFor } from './framing.ts';
import type { HandlePassing } from './handle-passing.ts';
import { native } from './native.ts';

export type Owner = EventEmitter & { connected?: unknown; channel?: unknown };
export type SendOptions = { keepOpen?: boolean; swallowErrors?: boolean };
/** A message between the two runtimes rather than the two programs. */
export type Internal = { cmd: string; [field: string]: unknown };

const MESSAGE_TYPES = ['string', 'object', 'number', 'boolean'];
/** From this many unwritten bytes on, `send` asks its caller to wait. */
const HIGH_WATER_MARK = 128 * 1024;

function isInternal(message: unknown): message is Internal {
  const cmd = (message as Internal | null)?.cmd;
  return typeof cmd === 'string' && cmd.length > 5 && cmd.startsWith('NODE_');
}

export class Messenger implements HandleOwner {
  readonly owner: Owner;
  readonly handle: StreamHandle;
  /** Whether the program has chosen for itself if the channel holds the loop. */
  referenceIsChosen = false;
  #framing: Framing;
  #closed: () => void;
  #passing: HandlePassing | undefined;
  #queuedWrites = 0;
  /** Messages wait here until there is a listener. */
  #unheard: unknown[][] = [];

  constructor(owner: Owner, resource: SocketResource, serialization: string, closed = () => {}) {
    this.owner = owner;
    this.handle = new StreamHandle(resource);
    this.#framing = framingFor(serialization);
    this.#closed = closed;
  }

  start(): void {
    const choosing = (method: 'ref' | 'unref') => () => {
      this.referenceIsChosen = true;
      this.handle[method]();
    };
    Object.assign(this.owner, {
      connected: true,
      channel: Object.assign(new EventEmitter(), {
        fd: this.handle.fd,
        ref: choosing('ref'),
        unref: choosing('unref'),
      }),
      send: (message: unknown, ...rest: unknown[]) => this.#sendForProgram(message, rest),
      disconnect: () => this.#disconnect(),
    });
    this.owner.on('newListener', (event: unknown) => {
      if (event !== 'message' || this.#unheard.length === 0) return;
      nextTick(() => {
        for (const args of this.#unheard.splice(0)) this.#emit('message', args);
      });
    });
    this.handle.owner = this;
    this.handle.readStart();
  }

  get passing(): HandlePassing {
    this.#passing ??= new (load<typeof import('./handle-passing.ts')>(
      './handle-passing.ts',
    ).HandlePassing)(this);
    return this.#passing;
  }

  [ON_DATA](chunk: Buffer): void {
    for (const message of this.#framing.decode(chunk)) {
      if (!isInternal(message) || !this.passing.receive(message)) this.deliver(message);
    }
  }

  [ON_END](): void {
    this.owner.connected = false;
    this.#close();
  }

  deliver(message: unknown, handle?: unknown): void {
    nextTick(() =>
      this.#emit(isInternal(message) ? 'internalMessage' : 'message', [message, handle]),
    );
  }

  #emit(event: string, args: unknown[]): void {
    const waits = this.owner.listenerCount(event) === 0 || this.#unheard.length > 0;
    if (event === 'message' && waits) this.#unheard.push(args);
    else this.owner.emit(event, ...args);
  }

  #sendForProgram(message: unknown, rest: unknown[]): boolean {
    const callbackAt = rest.slice(0, 3).findIndex((each) => typeof each === 'function');
    const [sent, options = {}] = callbackAt < 0 ? rest : rest.slice(0, callbackAt);
    validateObject(options, 'options');
    const callback = rest[callbackAt] as Callback | undefined;
    const report = (error: Error | null) => {
      if (callback) callback(error);
      else if (error && !(options as SendOptions).swallowErrors) this.owner.emit('error', error);
    };
    if (!this.owner.connected) {
      nextTick(report, codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed'));
      return false;
    }
    if (message === undefined) throw missingArgs('message');
    if (!MESSAGE_TYPES.includes(typeof message))
      throw invalidArgType('message', MESSAGE_TYPES, message);
    const hasRoom = !this.#passing?.isBacklogged();
    if (sent) this.passing.send(message, sent, options, report);
    else this.write(message, -1, report, callback !== undefined);
    return hasRoom && this.handle.writeQueueSize < HIGH_WATER_MARK;
  }

  /** Sends a copy of `fd` along, unless that is negative. */
  write(
    message: unknown,
    fd = -1,
    report: (error: Error | null) => void = () => {},
    reportsSuccess = true,
  ): void {
    const data = this.#framing.encode(message);
    const status =
      (fd >= 0 && native.attach(this.handle.resource, fd)) || this.handle.writeMany(data);
    if (status < 0) nextTick(report, errnoError(status, 'write'));
    else if (status === 0 && reportsSuccess) nextTick(report, null);
    if (status !== QUEUED) return;
    this.#queuedWrites++;
    this.handle.whenDone(() => {
      if (--this.#queuedWrites === 0 && !this.owner.connected) this.#close();
      // A peer that has gone is reported once, by `disconnect`.
      report(null);
    });
  }

  #disconnect(): void {
    if (!this.owner.connected) {
      this.owner.emit(
        'error',
        codedError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'),
      );
      return;
    }
    this.owner.connected = false;
    if (this.#queuedWrites === 0) this.#close();
  }

  #close(): void {
    if (!this.owner.channel) return;
    this.owner.channel = null;
    this.handle.close();
    nextTick(() => {
      this.#passing?.close();
      this.owner.emit('disconnect');
      this.#closed();
    });
  }
}
