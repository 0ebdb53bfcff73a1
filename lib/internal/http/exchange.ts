// A client's use of a socket for one request and its response, after which the socket is closed,
// taken over by another protocol, or given back to the agent.
import { type AsyncContext, getAsyncContext, setAsyncContext } from '../async-context.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { nextTick } from '../loop/ticks.ts';
import { channels } from './channels.ts';
import { connectionReset, isLenient } from './checks.ts';
import { beginMessage, IncomingMessage } from './incoming.ts';
import { Flag, native, Report, report } from './native.ts';
import { createParser, fieldLimit, MessageReader } from './reader.ts';
import type { ClientRequest } from './request.ts';
import { announceClose, announceDrain, startSending, withSocket } from './sending.ts';
import { closeWhenFlushed, type Wire } from './wire.ts';

const EXCHANGE = Symbol('httpExchange');
type ClientWire = Wire & { [EXCHANGE]: Exchange };

export function emitError(request: ClientRequest, error: unknown): void {
  if (channels.clientRequestError.hasSubscribers) {
    channels.clientRequestError.publish({ request, error });
  }
  request.emit('error', error);
}

/** A socket keeps its exchange from one request to the next, and so its parser too. */
class Exchange extends MessageReader {
  declare request: ClientRequest | null;
  declare context: AsyncContext;
  /** The settings that the parser was made with, or nothing if it cannot be used again. */
  declare parserKind: string | undefined;
  declare private isUpgrade: boolean;

  begin(request: ClientRequest, context: AsyncContext): void {
    const { socket } = this;
    this.request = request;
    this.context = context;
    this.stopped = this.isUpgrade = false;
    native.expectNoBody(this.handle, request.method === 'HEAD' || request.method === 'CONNECT');
    request.socket = socket;
    socket._httpMessage = request;
    socket.parser = request.parser = this;
    socket.on('error', onError).on('data', onData).on('end', onEnd);
    socket.on('close', onClose).on('drain', onDrain);
    if (request.timeout !== undefined || request.agent?.options?.timeout) listenForTimeout(request);
    request.emit('socket', socket);
    startSending(request);
  }

  override wantMore(): void {
    if (this.socket.readableFlowing === false && !this.isUpgrade) this.socket.resume();
  }

  protected override onHead(text: string, flags: number): void {
    const { socket } = this;
    const request = this.request!;
    const status = report[Report.code];
    const fieldsStart = report[Report.start];
    if (request.res !== null) {
      // Nobody asked for a second response.
      this.stopReading();
      socket.destroy();
      return;
    }
    const response = new IncomingMessage(socket);
    beginMessage(response, text, fieldsStart, flags, fieldLimit(request.maxHeadersCount));
    response.statusCode = status;
    response.statusMessage = text.slice(0, fieldsStart);
    response.joinDuplicateHeaders = request.joinDuplicateHeaders;
    response.upgrade ||= request.method === 'CONNECT';
    this.incoming = response;
    if (response.upgrade) {
      request.res = response;
      this.isUpgrade = this.stopped = true;
    } else if (status >= 100 && status < 200 && status !== 101) {
      announceInterim(request, response);
    } else {
      if ((flags & Flag.keepAlive) === 0) request.shouldKeepAlive = false;
      this.deliver(request, response);
    }
  }

  private deliver(request: ClientRequest, response: IncomingMessage): void {
    request.res = response;
    response.req = request;
    response.on('end', onResponseEnd);
    if (!request.writableFinished) request.on('finish', onLateFinish);
    this.socket.on('timeout', onResponseTimeout);
    if (channels.clientResponseFinish.hasSubscribers) {
      channels.clientResponseFinish.publish({ request, response });
    }
    if (request.aborted || !request.emit('response', response)) response._dump();
  }

  protected override afterPacket(rest: Buffer | undefined): void {
    if (this.isUpgrade) {
      this.handOver(rest!);
    } else if (this.request?.res?.complete && this.socket.parser === this) {
      if ((report[Report.flags] & Flag.betweenMessages) === 0) this.request.shouldKeepAlive = false;
      this.stopReading();
    }
  }

  private stopReading(): void {
    const { socket, request } = this;
    socket.removeListener('data', onData).removeListener('end', onEnd);
    this.stopped = true;
    this.incoming = null;
    if (socket.parser === this) socket.parser = null;
    if (request) request.parser = null;
  }

  /** Leaves the socket as if no request had used it. */
  private letGo(): void {
    const { socket } = this;
    const request = this.request!;
    this.stopReading();
    socket.removeListener('close', onClose).removeListener('error', onError);
    socket.removeListener('drain', onDrain).removeListener('timeout', onResponseTimeout);
    if (request.timeoutCb) socket.removeListener('timeout', request.timeoutCb);
    this.request = null;
    this.context = undefined;
  }

  private handOver(rest: Buffer): void {
    const { socket } = this;
    const request = this.request!;
    const name = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    this.parserKind = undefined;
    if (request.listenerCount(name) === 0) {
      this.stopReading();
      socket.destroy();
      return;
    }
    this.letGo();
    request.upgradeOrConnect = true;
    socket.emit('agentRemove');
    socket._httpMessage = null;
    socket.readableFlowing = null;
    request.emit(name, request.res, socket, rest);
    announceClose(request);
  }

  /** Both messages are whole, so the agent may have the socket back. */
  giveBack(): void {
    const { socket } = this;
    const request = this.request!;
    if (request.timeoutCb) socket.setTimeout?.(0);
    this.letGo();
    request.timeoutCb = null;
    request.destroyed = true;
    // Whatever destroys the response from now on must leave the socket alone.
    request.res!.socket = null;
    nextTick(() => {
      announceClose(request);
      socket.emit('free');
    });
  }

  fail(error: unknown): void {
    const { request } = this;
    this.socket._hadError = true;
    if (request) emitError(request, error);
  }

  override onParseError(error: Error): void {
    this.stopReading();
    this.socket.destroy();
    this.fail(error);
  }

  /** The input is over, which is the end of a response that has no length. */
  endInput(): void {
    if (this.stopped) return;
    this.finish();
    this.stopReading();
  }

  reportHangUp(): void {
    if (!this.request!.res && !this.socket._hadError) this.fail(connectionReset('socket hang up'));
  }

  onClose(): void {
    const request = this.request!;
    const response = request.res;
    request.destroyed = true;
    if (response?.readable && !response.complete) response.destroy(connectionReset('aborted'));
    this.reportHangUp();
    announceClose(request);
    request.outputData = [];
    this.endInput();
  }
}

export function beginExchange(request: ClientRequest, wire: Wire, context: AsyncContext): void {
  const socket = wire as ClientWire;
  const parserKind = `${request.maxHeaderSize} ${isLenient(request)}`;
  if (socket[EXCHANGE]?.parserKind !== parserKind) {
    socket[EXCHANGE] = new Exchange(socket, createParser(false, request));
    socket[EXCHANGE].parserKind = parserKind;
  }
  socket[EXCHANGE].begin(request, context);
}

export function listenForTimeout(request: ClientRequest): void {
  if (request.timeoutCb) return;
  const listener = () => request.emit('timeout');
  request.timeoutCb = listener;
  withSocket(request, (socket) => socket.once('timeout', listener));
}

function announceInterim(request: ClientRequest, response: IncomingMessage): void {
  const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor } = response;
  if (statusCode === 100) request.emit('continue');
  request.emit('information', {
    statusCode,
    statusMessage,
    httpVersion,
    httpVersionMajor,
    httpVersionMinor,
    headers: response.headers,
    rawHeaders: response.rawHeaders,
  });
}

function giveBackIfOver(request: ClientRequest): void {
  const exchange = (request.socket as ClientWire)[EXCHANGE];
  if (exchange.request === request && request.shouldKeepAlive && !request.res!.aborted) {
    exchange.giveBack();
  }
}

function onResponseEnd(this: IncomingMessage): void {
  const request = this.req as ClientRequest;
  const socket = request.socket!;
  if (request.timeoutCb) socket.removeListener('timeout', request.timeoutCb);
  request._ended = true;
  if (!request.shouldKeepAlive) {
    if (socket.writable) closeWhenFlushed(socket);
  } else if (request.writableFinished) {
    giveBackIfOver(request);
  }
}

/** The response came before the request had all been written. */
function onLateFinish(this: ClientRequest): void {
  if (this._ended && !this.destroyed) giveBackIfOver(this);
}

/** A socket outlives the request that opened it, and each has its own async context. */
function inRequestContext<Argument>(action: (exchange: Exchange, argument: Argument) => void) {
  return function (this: ClientWire, argument: Argument): void {
    const exchange = this[EXCHANGE];
    if (exchange.request === null) return;
    const outer = getAsyncContext();
    setAsyncContext(exchange.context);
    action(exchange, argument);
    setAsyncContext(outer);
  };
}

const onData = inRequestContext((exchange, packet: Buffer) => exchange.read(packet));
const onDrain = inRequestContext(({ request }) => announceDrain(request));
const onClose = inRequestContext((exchange) => exchange.onClose());

const onResponseTimeout = inRequestContext(({ request }) => request!.res?.emit('timeout'));

const onEnd = inRequestContext((exchange) => {
  exchange.reportHangUp();
  exchange.endInput();
  exchange.socket.destroy();
});

const onError = inRequestContext((exchange, error: Error) => {
  exchange.fail(error);
  exchange.endInput();
});
