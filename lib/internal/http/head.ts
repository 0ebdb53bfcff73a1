// Writes the head of an outgoing message, and settles how its body is framed and whether the
// connection outlasts it.
import { codedError } from '../errors.ts';
import { checkedName, flat, type HeaderName } from './header-name.ts';
import { native } from './native.ts';
import type { OutgoingMessage } from './outgoing.ts';
import {
  eachField,
  type GivenHeaders,
  HEADERS,
  LENIENT,
  UNIQUE_HEADERS,
} from './outgoing-headers.ts';

const SAYS_CLOSE = /(?:^|\W)close(?:$|\W)/i;
const SAYS_CHUNKED = /(?:^|\W)chunked(?:$|\W)/i;

// The fields that the program has given, of those that would otherwise be added.
const CONNECTION = 1;
const KEEP_ALIVE = 2;
const LENGTH = 4;
const ENCODING = 8;
const DATE = 16;
const TRAILER = 32;
const EXPECT = 64;

const { millisecond } = native;
const { now: calendarNow } = Date;
const EngineDate = Date;
let dateLine = '';
let dateStaleAt = 0;

function currentDateLine(): string {
  const now = millisecond();
  if (now >= dateStaleAt) {
    const calendar = calendarNow();
    dateLine = flat(`Date: ${new EngineDate(calendar).toUTCString()}\r\n`);
    dateStaleAt = now + 1000 - (calendar % 1000);
  }
  return dateLine;
}

/** The fields so far, and which of the special ones are among them. */
class Draft {
  declare readonly message: OutgoingMessage;
  declare text: string;
  declare given: number;

  constructor(message: OutgoingMessage, startLine: string) {
    this.message = message;
    this.text = startLine;
    this.given = 0;
  }

  addAll(headers: GivenHeaders): void {
    eachField(headers, (name, value) => this.add(checkedName(name), value, false));
  }

  add(name: HeaderName, value: unknown, isChecked: boolean): void {
    const { key } = name;
    if (typeof value === 'string' || !Array.isArray(value)) {
      this.addLine(name, value, isChecked);
    } else if ((key === 'cookie' && value.length > 1) || this.message[UNIQUE_HEADERS]?.has(key)) {
      this.addLine(name, value.join('; '), false);
    } else {
      for (const each of value) this.addLine(name, each, false);
    }
  }

  private addLine(name: HeaderName, value: unknown, isChecked: boolean): void {
    const { message } = this;
    this.text += name.lineFor(value, message[LENIENT], isChecked);
    switch (name.key) {
      case 'content-length':
        this.given |= LENGTH;
        message._contentLength = Number(value);
        message._removedContLen = false;
        break;
      case 'connection':
        this.given |= CONNECTION;
        message._removedConnection = false;
        if (SAYS_CLOSE.test(value as string)) message._last = true;
        else message.shouldKeepAlive = true;
        break;
      case 'transfer-encoding':
        this.given |= ENCODING;
        message._removedTE = false;
        if (SAYS_CHUNKED.test(value as string)) message.chunkedEncoding = true;
        break;
      case 'keep-alive':
        this.given |= KEEP_ALIVE;
        break;
      case 'date':
        this.given |= DATE;
        break;
      case 'trailer':
        this.given |= TRAILER;
        break;
      case 'expect':
        this.given |= EXPECT;
    }
  }
}

let keepAliveFor = { timeout: 0, requests: 0, lines: '' };

function keepAliveLines(timeout: number, requests: number): string {
  if (keepAliveFor.timeout !== timeout || keepAliveFor.requests !== requests) {
    const hint = `timeout=${Math.floor(timeout / 1000)}${requests > 0 ? `, max=${~~requests}` : ''}`;
    keepAliveFor = {
      timeout,
      requests,
      lines: flat(`Connection: keep-alive\r\nKeep-Alive: ${hint}\r\n`),
    };
  }
  return keepAliveFor.lines;
}

function connectionLines(message: OutgoingMessage, given: number): string {
  if (message._removedConnection) {
    message._last = !message.shouldKeepAlive;
    return '';
  }
  if ((given & CONNECTION) !== 0) return '';
  const canEndBody = (given & LENGTH) !== 0 || message.useChunkedEncodingByDefault || message.agent;
  if (!message.shouldKeepAlive || !canEndBody) {
    message._last = true;
    return 'Connection: close\r\n';
  }
  if (message.maxRequestsOnConnectionReached) return 'Connection: close\r\n';
  if (!message._keepAliveTimeout || (given & KEEP_ALIVE) !== 0) return 'Connection: keep-alive\r\n';
  return keepAliveLines(message._keepAliveTimeout, message._maxRequestsPerSocket);
}

const shortLengthLines: (string | undefined)[] = new Array(2048).fill(undefined);

function lengthLines(length: number): string {
  if (length >= shortLengthLines.length) return `Content-Length: ${length}\r\n\r\n`;
  shortLengthLines[length] ??= flat(`Content-Length: ${length}\r\n\r\n`);
  return shortLengthLines[length];
}

/** The last field, if one is needed to say where the body ends, and the empty line. */
function closingLines(message: OutgoingMessage, given: number): string {
  if ((given & (LENGTH | ENCODING)) !== 0) return '\r\n';
  if (!message._hasBody) {
    message.chunkedEncoding = false;
    return '\r\n';
  }
  if (message.useChunkedEncodingByDefault) {
    const length = message._contentLength;
    if (typeof length === 'number' && (given & TRAILER) === 0 && !message._removedContLen) {
      return lengthLines(length);
    }
    if (!message._removedTE) {
      message.chunkedEncoding = true;
      return 'Transfer-Encoding: chunked\r\n\r\n';
    }
  }
  message._last = true;
  return '\r\n';
}

/** Sets `message._header`, from `headers` if given and otherwise from those that were set. */
export function writeHead(message: OutgoingMessage, startLine: string, headers?: GivenHeaders) {
  const draft = new Draft(message, startLine);
  if (headers) {
    draft.addAll(headers);
  } else {
    const entries = message[HEADERS]?.entries;
    for (let at = 0; entries !== undefined && at < entries.length; at += 2) {
      draft.add(entries[at] as HeaderName, entries[at + 1], true);
    }
  }
  let { text, given } = draft;
  if (message.sendDate && (given & DATE) === 0) text += currentDateLine();
  // These have no body, yet a careless peer would wait for the last chunk, so the connection ends.
  if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304)) {
    message.chunkedEncoding = false;
    message.shouldKeepAlive = false;
  }
  text += connectionLines(message, given);
  text += closingLines(message, given);
  if ((given & TRAILER) !== 0 && !message.chunkedEncoding) {
    const problem = 'Trailers are invalid with this transfer encoding';
    throw codedError(Error, 'ERR_HTTP_TRAILER_INVALID', problem);
  }
  message._header = text;
  message._headerSent = false;
  if ((given & EXPECT) !== 0) message._send('');
}

/** Checked lines for a head that takes no part in framing, such as that of a 1xx response. */
export function plainLines(message: OutgoingMessage, headers: GivenHeaders): string {
  let text = '';
  eachField(headers, (name, value) => {
    const checked = checkedName(name);
    for (const each of [value].flat()) text += checked.lineFor(each, message[LENIENT], false);
  });
  return text;
}
