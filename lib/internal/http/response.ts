// `ServerResponse`: the status line, and the interim responses that may come before it.

import { codedError, invalidArgValue } from '../errors.ts';
import { inspect } from '../inspect.ts';
import { validateInteger, validateObject } from '../validate.ts';
import { channels } from './channels.ts';
import { hasInvalidChar, headersSent, invalidChar } from './checks.ts';
import { constructorOf } from './constructor.ts';
import { plainLines, writeHead } from './head.ts';
import { flat } from './header-name.ts';
import type { IncomingMessage } from './incoming.ts';
import { OutgoingMessage, type OutgoingOptions } from './outgoing.ts';
import { eachField, type GivenHeaders, HEADERS } from './outgoing-headers.ts';
import { ON_QUEUED, ON_WRITTEN } from './outgoing-state.ts';
import { announceClose, startSending } from './sending.ts';
import { STATUS_CODES } from './status-codes.ts';
import type { Wire } from './wire.ts';

/** The server's connection, for a response that a server made. */
export const OWNER = Symbol('owner');
interface ResponseOwner {
  onQueued(size: number): void;
  onResponseWritten(response: ServerResponse): void;
}

const LINK = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s]+(?:=(")?[^;"\s]*\1)?)*$/;

class Response extends OutgoingMessage {
  declare statusCode: number;
  declare statusMessage: string | undefined;
  declare req: IncomingMessage;
  declare _sent100: boolean;
  declare _expect_continue: boolean;
  declare [OWNER]: ResponseOwner | undefined;

  assignSocket(socket: Wire): void {
    if (socket._httpMessage) {
      throw codedError(
        Error,
        'ERR_HTTP_SOCKET_ASSIGNED',
        'ServerResponse has an already assigned socket',
      );
    }
    socket._httpMessage = this;
    // A server's connection has one listener for all of its responses.
    if (this[OWNER] === undefined) socket.on('close', closeAssignedResponse);
    this.socket = socket;
    if (this._eventsCount > 0) this.emit('socket', socket);
    if (this._header !== null || this.outputSize > 0 || this.writableCorked > 0) startSending(this);
  }

  detachSocket(socket: Wire): void {
    this._flush();
    if (this[OWNER] === undefined) socket.removeListener('close', closeAssignedResponse);
    socket._httpMessage = null;
    this.socket = null;
  }

  writeHead(statusCode: number, reason?: string | GivenHeaders, headers?: GivenHeaders): this {
    if (this._header) throw headersSent('write');
    const status = statusCode | 0;
    if (status < 100 || status > 999) {
      const shown = typeof statusCode === 'object' ? inspect(statusCode) : statusCode;
      throw codedError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${shown}`);
    }
    let given = headers;
    if (typeof reason === 'string') {
      this.statusMessage = reason;
    } else {
      this.statusMessage ||= STATUS_CODES[status] || 'unknown';
      given ??= reason;
    }
    this.statusCode = status;
    if (given && this[HEADERS]) {
      mergeHeaders(this, given);
      given = undefined;
    }
    const line = statusLine(status, this.statusMessage!);
    if (status === 204 || status === 304 || status < 200) this._hasBody = false;
    // The client may or may not send the body that it was never asked for.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    writeHead(this, line, given);
    return this;
  }

  writeInformation(status: number, headers?: GivenHeaders | Callback, callback?: Callback): void {
    if (this._header) throw headersSent('write');
    validateInteger(status, 'statusCode', 100, 199);
    if (status === 101) {
      throw codedError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', 'Invalid status code: 101');
    }
    if (typeof headers === 'function') writeInterim(this, status, {}, headers);
    else writeInterim(this, status, headers ?? {}, callback);
  }

  writeContinue(callback?: Callback): void {
    writeInterim(this, 100, {}, callback);
  }

  writeProcessing(callback?: Callback): void {
    writeInterim(this, 102, {}, callback);
  }

  writeEarlyHints(hints: Record<string, unknown>, callback?: Callback): void {
    validateObject(hints, 'hints');
    const { link, ...others } = hints as Record<string, unknown>;
    const links = [link ?? []].flat();
    if (!links.every((each) => typeof each === 'string' && LINK.test(each))) {
      const example = '</styles.css>; rel=preload; as=style';
      throw invalidArgValue('hints', link, `must be an array or string of format "${example}"`);
    }
    if (links.length > 0) writeInterim(this, 103, { Link: links.join(', '), ...others }, callback);
  }

  override _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }

  override [ON_QUEUED](size: number): void {
    this[OWNER]?.onQueued(size);
  }

  override [ON_WRITTEN](): void {
    this[OWNER]?.onResponseWritten(this);
  }
}

Object.assign(Response.prototype, { statusCode: 200, _sent100: false, _expect_continue: false });

export type ServerResponse = Response;
export const ServerResponse = constructorOf(
  Response,
  function ServerResponse(request: IncomingMessage, options?: OutgoingOptions) {
    OutgoingMessage.call(this, options);
    this.req = request;
    this.sendDate = true;
    this.statusCode = 200;
    this.statusMessage = undefined;
    this[OWNER] = undefined;
    if (request.method === 'HEAD') this._hasBody = false;
    if (request.httpVersionMajor! < 1 || request.httpVersionMinor! < 1) {
      this.useChunkedEncodingByDefault = /\bchunked\b/i.test(request.headers.te as string);
      this.shouldKeepAlive = false;
    }
    if (channels.responseCreated.hasSubscribers) {
      channels.responseCreated.publish({ request, response: this });
    }
  },
);

function closeAssignedResponse(this: Wire): void {
  if (this._httpMessage) announceClose(this._httpMessage);
}

/** The last line made for each status, since nearly all have the usual reason. */
const statusLines: ({ reason: string; line: string } | undefined)[] = new Array(1000).fill(
  undefined,
);

function statusLine(status: number, given: string): string {
  const last = statusLines[status];
  if (last?.reason === given) return last.line;
  const reason = `${given}`;
  if (hasInvalidChar(reason)) throw invalidChar('statusMessage');
  const line = flat(`HTTP/1.1 ${status} ${reason}\r\n`);
  statusLines[status] = { reason, line };
  return line;
}

/** Headers given to `writeHead` replace those that were set, though a list may repeat a name. */
function mergeHeaders(response: Response, headers: GivenHeaders): void {
  const isList = Array.isArray(headers);
  if (isList) eachField(headers, (name) => response.removeHeader(name));
  eachField(headers, (name, value) => {
    if (name && isList) response.appendHeader(name, value);
    else if (name) response.setHeader(name, value);
  });
}

function writeInterim(response: Response, status: number, headers: GivenHeaders, done?: Callback) {
  const line = statusLine(status, STATUS_CODES[status] ?? 'unknown');
  response._writeRaw(`${line}${plainLines(response, headers)}\r\n`, 'latin1', done);
  if (status === 100) response._sent100 = true;
}
