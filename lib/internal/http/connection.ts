// One connection of a server: its requests come in, and their responses go out in the same order.
// All listeners and timers belong to the connection, so a request costs none.
import { bufferOver } from '../buffer/allocate.ts';
import { Buffer } from '../buffer/buffer.ts';
import { codedError } from '../errors.ts';
import { drainQueues } from '../loop/run.ts';
import { isLastTick, nextTick } from '../loop/ticks.ts';
import { clearTimeout, setTimeout, TIMEOUT_MAX, type Timeout } from '../loop/timers.ts';
import { Queue } from '../queue.ts';
import { channels } from './channels.ts';
import { connectionReset, isLenient } from './checks.ts';
import {
  abortSignalOf,
  beginMessage,
  dumpMessage,
  type IncomingMessage,
  spendMessage,
} from './incoming.ts';
import { Flag, methodsByCode, native, Report, report } from './native.ts';
import type { OutgoingOptions } from './outgoing.ts';
import { LENIENT, UNIQUE_HEADERS } from './outgoing-headers.ts';
import { createParser, fieldLimit, MessageReader } from './reader.ts';
import { OWNER, type ServerResponse } from './response.ts';
import { announceClose, announceDrain } from './sending.ts';
import type { ServerMembers } from './server.ts';
import { INTERNALS } from './server-internals.ts';
import { STATUS_CODES } from './status-codes.ts';
import { closeWhenFlushed, isWiretapped, type Wire } from './wire.ts';

const { millisecond } = native;
const NEVER = Number.POSITIVE_INFINITY;
const ASKS_TO_CONTINUE = /(?:^|\W)100-continue(?:$|\W)/i;
const CONNECTION = Symbol('httpConnection');
type ServedWire = Wire & { [CONNECTION]: Connection };

const STATUS_FOR_ERROR: Record<string, number | undefined> = {
  HPE_HEADER_OVERFLOW: 431,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  ERR_HTTP_REQUEST_TIMEOUT: 408,
};

export class Connection extends MessageReader {
  declare readonly server: ServerMembers;
  /** When the request that is arriving began, or the connection did. Never, between requests. */
  declare requestBegan: number;
  declare hasHead: boolean;
  declare private isUnused: boolean;
  /** Every response that is not yet written. The first has the socket. */
  declare private readonly responses: Queue<ServerResponse>;
  declare private readonly responseOptions: OutgoingOptions;
  declare private readonly lenient: boolean;
  declare private requestCount: number;
  /** The bytes that responses hold while they wait for their turn. */
  declare private queuedSize: number;
  /** Reading is paused, because the client asks faster than it takes the answers. */
  declare private isFlooded: boolean;
  declare private readsNatively: boolean;
  declare private idleSince: number;
  declare private idleTimer: Timeout | undefined;
  declare private idleTimerDue: number;
  /** The request that is about to take the socket for another protocol. */
  declare private upgrading: IncomingMessage | null;
  declare private tunnel: import('./upgrade.ts').Tunnel | undefined;

  constructor(server: ServerMembers, socket: Wire) {
    super(socket, createParser(true, server));
    this.server = server;
    this.requestBegan = millisecond();
    this.hasHead = false;
    this.isUnused = true;
    this.responses = new Queue();
    this.responseOptions = {
      highWaterMark: socket.writableHighWaterMark,
      rejectNonStandardBodyWrites: server.rejectNonStandardBodyWrites,
    };
    this.lenient = isLenient(server);
    this.requestCount = 0;
    this.queuedSize = 0;
    this.isFlooded = false;
    this.readsNatively = false;
    this.idleSince = NEVER;
    this.idleTimer = undefined;
    this.idleTimerDue = NEVER;
    this.upgrading = null;
    this.tunnel = undefined;

    const isWatched = socket.listenerCount('data') + socket.listenerCount('readable') > 0;
    (socket as ServedWire)[CONNECTION] = this;
    socket.parser = this;
    socket.server = server;
    socket.setEncoding = refuseEncoding;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const [name, listener] of LISTENERS) socket.on(name, listener);
    server[INTERNALS].connections.add(this);
    const resource = socket._handle?.resource;
    if (resource && !isWatched) {
      this.readsNatively = native.takeReads(this.handle, resource, this.onNativeRead.bind(this));
    }
  }

  get isIdle(): boolean {
    const isReceiving = this.requestBegan !== NEVER || this.incoming?.complete === false;
    return (this.isUnused || !isReceiving) && this.socket._httpMessage?.finished !== false;
  }

  private onNativeRead(text: string, packet?: Uint8Array): void {
    if (this.socket.timeout) this.socket._unrefTimer!();
    if (packet === undefined) this.readHead(text);
    else this.readOn(text, bufferOver(packet));
  }

  /** From now on the bytes come as the socket's events, where the program can see them too. */
  stopReadingNatively(): void {
    if (!this.readsNatively) return;
    this.readsNatively = false;
    native.returnReads(this.handle);
    setReading(this.socket, true);
  }

  followPause(): void {
    if (this.isFlooded && this.socket.readableFlowing) this.socket.pause();
    if (this.readsNatively) setReading(this.socket, this.socket.readableFlowing !== false);
  }

  override wantMore(): void {
    if (this.socket.readableFlowing === false && !this.isFlooded) this.socket.resume();
  }

  protected override onHead(text: string, flags: number): void {
    const { server, socket } = this;
    const fieldsStart = report[Report.start];
    const method = methodsByCode[report[Report.code]];
    const request = new server[INTERNALS].Request(socket);
    beginMessage(request, text, fieldsStart, flags, fieldLimit(server.maxHeadersCount));
    request.method = method;
    request.url = text.slice(0, fieldsStart);
    request.joinDuplicateHeaders = server.joinDuplicateHeaders;
    this.incoming = request;
    this.isUnused = false;
    if ((flags & Flag.endsMessage) !== 0) {
      this.requestBegan = NEVER;
    } else {
      this.hasHead = true;
      if (this.requestBegan === NEVER) this.requestBegan = millisecond();
    }
    if (this.idleSince !== NEVER) {
      this.idleSince = NEVER;
      if (server.timeout || socket.timeout) socket.setTimeout?.(server.timeout || 0);
    }
    if (request.upgrade) {
      request.upgrade = method === 'CONNECT' || Boolean(server.shouldUpgradeCallback(request));
    }
    if (!request.upgrade) {
      this.serve(request, flags);
      return;
    }
    this.upgrading = request;
    // What follows CONNECT is never a body, whatever the head says.
    if (method === 'CONNECT' && (flags & Flag.endsMessage) === 0) this.onEnd('');
  }

  private serve(request: IncomingMessage, flags: number): void {
    const { server, socket } = this;
    const internals = server[INTERNALS];
    if (this.responses.length > 0 && this.isBackedUp()) this.setFlooded(true);
    const response = new internals.Response(request, this.responseOptions);
    response[OWNER] = this;
    response[LENIENT] = this.lenient;
    response.shouldKeepAlive = (flags & Flag.keepAlive) !== 0;
    response._keepAliveTimeout = server.keepAliveTimeout;
    response._maxRequestsPerSocket = server.maxRequestsPerSocket;
    if (internals.uniqueHeaders !== null) response[UNIQUE_HEADERS] = internals.uniqueHeaders;
    if (channels.requestStart.hasSubscribers) {
      channels.requestStart.publish({ request, response, socket, server });
    }
    if (internals.optimizeEmptyRequests && (flags & Flag.declaresBody) === 0) spendMessage(request);
    this.responses.push(response);
    if (this.responses.length === 1 && !socket._httpMessage) response.assignSocket(socket);
    if ((flags & Flag.isHttp11) === 0 || this.admit(request, response, flags)) {
      server.emit('request', request, response);
    }
  }

  /** Says whether an HTTP/1.1 request goes to the handler. If not, it has been dealt with. */
  private admit(request: IncomingMessage, response: ServerResponse, flags: number): boolean {
    const { server } = this;
    if ((flags & Flag.hasHost) === 0 && server.requireHostHeader) {
      response.writeHead(400, ['Connection', 'close']).end();
      return false;
    }
    const most = server.maxRequestsPerSocket;
    if (typeof most === 'number' && most > 0) {
      response.maxRequestsOnConnectionReached = ++this.requestCount >= most;
      if (this.requestCount > most) {
        server.emit('dropRequest', request, this.socket);
        response.writeHead(503).end();
        return false;
      }
    }
    if ((flags & Flag.hasExpect) === 0) return true;
    if (!ASKS_TO_CONTINUE.test(request.headers.expect as string)) {
      if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
      return false;
    }
    response._expect_continue = true;
    if (server.emit('checkContinue', request, response)) return false;
    response.writeContinue();
    return true;
  }

  protected override onBody(piece: Buffer): void {
    super.onBody(piece);
    // As in Node, a piece that came from a native socket has had its effects before the next.
    if (this.readsNatively) drainQueues();
  }

  protected override onEnd(trailers: string): void {
    this.requestBegan = NEVER;
    this.hasHead = false;
    if (this.upgrading !== null) this.stopped = true;
    super.onEnd(trailers);
  }

  protected override afterPacket(rest: Buffer | undefined): void {
    if (this.upgrading !== null) {
      this.upgrade(this.upgrading, rest);
    } else if (rest === undefined && (report[Report.flags] & Flag.betweenMessages) === 0) {
      if (this.requestBegan === NEVER) this.requestBegan = millisecond();
      this.isUnused = false;
    }
    if (this.idleSince !== NEVER) this.idleSince = millisecond();
  }

  /** `rest` follows the request. Without it, the request's body is still arriving. */
  private upgrade(request: IncomingMessage, rest: Buffer | undefined): void {
    const { server, socket } = this;
    if (rest !== undefined) this.letGo();
    if (this.tunnel !== undefined) {
      if (rest !== undefined) this.tunnel.open(rest);
      return;
    }
    let stream = socket;
    if (rest === undefined) {
      this.tunnel = new (load<typeof import('./upgrade.ts')>('./upgrade.ts').Tunnel)(
        socket,
        request,
      );
      stream = this.tunnel as never;
    }
    const name = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (!server.emit(name, request, stream, rest ?? Buffer.alloc(0))) socket.destroy();
  }

  private letGo(): void {
    const { socket } = this;
    for (const [name, listener] of LISTENERS) socket.removeListener(name, listener);
    socket.setEncoding = Object.getPrototypeOf(socket).setEncoding;
    socket.readableFlowing = null;
    this.release();
  }

  private release(): void {
    this.stopped = true;
    this.stopReadingNatively();
    this.server[INTERNALS].connections.delete(this);
    clearTimeout(this.idleTimer);
    this.socket.parser = null;
  }

  private isBackedUp(): boolean {
    return this.socket.writableNeedDrain || this.queuedSize >= this.socket.writableHighWaterMark;
  }

  private setFlooded(isFlooded: boolean): void {
    if (this.isFlooded === isFlooded) return;
    this.isFlooded = isFlooded;
    if (isFlooded) this.socket.pause();
    else this.socket.resume();
  }

  onQueued(size: number): void {
    this.queuedSize += size;
    if (size < 0 && this.isFlooded && !this.isBackedUp()) this.setFlooded(false);
  }

  onDrain(): void {
    if (!this.isBackedUp()) this.setFlooded(false);
    announceDrain(this.socket._httpMessage);
  }

  onResponseWritten(response: ServerResponse): void {
    const { server, socket, responses } = this;
    const request = response.req;
    if (channels.responseFinish.hasSubscribers) {
      channels.responseFinish.publish({ request, response, socket, server });
    }
    if (responses.shift() === undefined) return;
    const isUntouched = dumpMessage(request);
    response.detachSocket(socket);
    if (this.incoming === request) this.forget(request, isUntouched);
    // With no listener, and no tick in which one could be added, the close need not wait its turn.
    if (isUntouched && response._eventsCount === 0 && isLastTick() && !isWiretapped(response)) {
      spendMessage(request);
      announceClose(response);
    } else {
      nextTick(isUntouched ? closeUntouchedExchange : announceClose, response);
    }
    if (response._last) {
      closeWhenFlushed(socket);
    } else if (responses.length > 0) {
      responses.at(0).assignSocket(socket);
    } else {
      if (this.isFlooded) this.setFlooded(false);
      if (server.keepAliveTimeout > 0 && !this.stopped) this.becomeIdle();
    }
  }

  /** An idle connection must not keep its last request alive. */
  private forget(request: IncomingMessage, isUntouched: boolean): void {
    if (isUntouched || request.readableEnded) {
      this.incoming = null;
      return;
    }
    request.on('end', () => {
      if (this.incoming === request) this.incoming = null;
    });
  }

  private idleDeadline(): number {
    const { keepAliveTimeout, keepAliveTimeoutBuffer: buffer } = this.server;
    return (
      this.idleSince + keepAliveTimeout + (Number.isFinite(buffer) && buffer >= 0 ? buffer : 1000)
    );
  }

  private becomeIdle(): void {
    if (this.socket.timeout) this.socket.setTimeout!(0);
    this.idleSince = millisecond();
    if (this.idleTimerDue > this.idleDeadline()) this.armIdleTimer();
  }

  /** The timer is left running while requests come, and set again if it fires too early. */
  private armIdleTimer(): void {
    clearTimeout(this.idleTimer);
    this.idleTimerDue = this.idleDeadline();
    const delay = Math.min(this.idleTimerDue - millisecond(), TIMEOUT_MAX);
    this.idleTimer = setTimeout(() => this.checkIdleness(), Math.max(delay, 1)).unref();
  }

  private checkIdleness(): void {
    this.idleTimerDue = NEVER;
    // A timeout that the program has set since then takes the place of this one.
    if (this.idleSince === NEVER || this.socket.timeout || !this.socket.setTimeout) return;
    if (millisecond() < this.idleDeadline()) this.armIdleTimer();
    else this.socket.emit('timeout');
  }

  onTimeout(): void {
    const { incoming, socket } = this;
    const requestHeard = incoming?.complete === false && incoming.emit('timeout', socket);
    const responseHeard = socket._httpMessage?.emit('timeout', socket);
    if (!this.server.emit('timeout', socket) && !requestHeard && !responseHeard) socket.destroy();
  }

  onInputEnd(): void {
    const error = this.finish();
    const { responses } = this;
    if (error) this.onParseError(error);
    else if (!this.server.httpAllowHalfOpen || responses.length === 0) this.socket.end();
    else responses.at(responses.length - 1)._last = true;
  }

  override onParseError(error: Error & { code?: string }): void {
    const { socket } = this;
    // Only the first of the socket's errors is reported.
    socket.removeListener('error', onError);
    if (socket.listenerCount('error', ignore) === 0) socket.on('error', ignore);
    if (this.server.emit('clientError', error, socket)) return;
    if (socket.writable && !socket._httpMessage?._headerSent) {
      const status = STATUS_FOR_ERROR[error.code!] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  onClose(): void {
    this.release();
    const abandoned = this.responses.toArray();
    while (this.responses.shift());
    const requests = abandoned.map((response) => response.req);
    if (this.upgrading !== null) requests.push(this.upgrading);
    for (const request of requests) {
      abortSignalOf(request);
      request.destroy(connectionReset('aborted'));
    }
    for (const response of abandoned) announceClose(response);
  }
}

function setReading(socket: Wire, reading: boolean): void {
  const handle = socket._handle;
  if (!handle || handle.reading === reading) return;
  if (reading) handle.readStart();
  else handle.readStop();
}

/** The request's stream would end a tick from now, so until then a listener still hears it. */
function closeUntouchedExchange(response: ServerResponse): void {
  nextTick(spendMessage, response.req);
  announceClose(response);
}

function refuseEncoding(): never {
  const message = 'Changing the socket encoding is not allowed per RFC7230 Section 3.';
  throw codedError(Error, 'ERR_HTTP_SOCKET_ENCODING', message);
}

function ignore(): void {}

function onError(this: ServedWire, error: Error): void {
  this[CONNECTION].onParseError(error);
}

function followPause(this: ServedWire): void {
  this[CONNECTION].followPause();
}

/** Shared by all sockets, so that a connection costs no closures. */
const LISTENERS = Object.entries<(this: ServedWire, argument: never) => void>({
  data(packet: Buffer) {
    if (!this[CONNECTION].stopped) this[CONNECTION].read(packet);
  },
  error: onError,
  end() {
    this[CONNECTION].onInputEnd();
  },
  close() {
    this[CONNECTION].onClose();
  },
  drain() {
    this[CONNECTION].onDrain();
  },
  timeout() {
    this[CONNECTION].onTimeout();
  },
  pause: followPause,
  resume: followPause,
  newListener(name: string) {
    if (name === 'data' || name === 'readable') this[CONNECTION].stopReadingNatively();
  },
});
