// Drives the native parser over a connection's bytes. A server's connection and a client's
// exchange extend it with what they do about each message.
import type { Buffer } from '../buffer/buffer.ts';
import { defaultMaxHeaderSize, isLenient, type ParserSettings } from './checks.ts';
import { endMessage, type IncomingMessage } from './incoming.ts';
import { Flag, Found, native, type ParserHandle, Report, report } from './native.ts';
import type { Wire } from './wire.ts';

type ParseError = Error & { code: string; reason: string; bytesParsed: number };

const { parse } = native;
const DEFAULT_MAX_HEADERS = 1000;
const ANY_NUMBER = 2 ** 30 - 1;

export abstract class MessageReader {
  declare readonly socket: Wire;
  declare handle: ParserHandle;
  /** The message that is being read, or was read last. */
  declare incoming: IncomingMessage | null;
  /** Once it is set, no more of the input is parsed. */
  declare stopped: boolean;
  /** What arrived while earlier bytes were being parsed, or null if none are. */
  declare private backlog: Buffer[] | null;

  constructor(socket: Wire, handle: ParserHandle) {
    this.socket = socket;
    this.handle = handle;
    this.incoming = null;
    this.stopped = false;
    this.backlog = null;
  }

  /** Lets the socket be read again, because a message wants more of its body. */
  abstract wantMore(): void;
  protected abstract onHead(text: string, flags: number): void;
  protected abstract onParseError(error: ParseError): void;
  /** All of a packet was parsed, or all before `rest`, at which the reader stopped. */
  protected abstract afterPacket(rest: Buffer | undefined): void;

  protected onBody(piece: Buffer): void {
    const message = this.incoming;
    if (message !== null && !message._dumped && !message.push(piece)) this.socket.pause();
  }

  protected onEnd(trailers: string): void {
    if (this.incoming !== null) endMessage(this.incoming, trailers);
    this.wantMore();
  }

  read(packet: Buffer): void {
    if (this.backlog !== null) this.backlog.push(packet);
    else this.readOn(parse(this.handle, packet, 0), packet);
  }

  /** Goes on from the first event of `packet`, which has just been reported. */
  protected readOn(firstText: string, packet: Buffer): void {
    const backlog: Buffer[] = [];
    this.backlog = backlog;
    let rest: Buffer | undefined;
    let error: ParseError | undefined;
    try {
      for (let text = firstText; report[Report.event] !== Found.nothing; ) {
        const offset = report[Report.offset];
        if (report[Report.event] === Found.error) {
          error = Object.assign(this.failure(offset), { rawPacket: packet });
          break;
        }
        this.dispatch(text, packet, offset);
        if (this.stopped) {
          rest = packet.subarray(offset) as Buffer;
          break;
        }
        text = parse(this.handle, packet, offset);
      }
    } finally {
      this.backlog = null;
    }
    if (error) this.onParseError(error);
    else this.afterPacket(rest);
    for (const later of backlog) if (!this.stopped) this.read(later);
  }

  private dispatch(text: string, packet: Buffer, offset: number): void {
    const event = report[Report.event];
    if (event === Found.head) this.readHead(text);
    else if (event === Found.end) this.onEnd(text);
    else this.onBody(packet.subarray(report[Report.start], offset) as Buffer);
  }

  protected readHead(text: string): void {
    const flags = report[Report.flags];
    this.onHead(text, flags);
    if ((flags & Flag.endsMessage) !== 0) this.onEnd('');
  }

  /** The input has ended. Returns an error if that cut a message short. */
  finish(): ParseError | undefined {
    const trailers = native.finish(this.handle);
    if (report[Report.event] === Found.error) return this.failure(0);
    if (report[Report.event] === Found.end) this.onEnd(trailers);
    return undefined;
  }

  private failure(bytesParsed: number): ParseError {
    const [code, reason] = native.failure(this.handle);
    return Object.assign(new Error(`Parse Error: ${reason}`), { bytesParsed, code, reason });
  }
}

/** A request with too many fields is refused, where a response only loses the extra ones. */
export function createParser(
  readsRequests: boolean,
  settings: ParserSettings & { maxHeadersCount: number | null },
): ParserHandle {
  const limit = settings.maxHeaderSize || defaultMaxHeaderSize;
  const maxFields = fieldLimit(readsRequests ? settings.maxHeadersCount : 0);
  return native.create(readsRequests, limit, isLenient(settings), maxFields);
}

/** How many fields are kept, for a `maxHeadersCount`. */
export function fieldLimit(count: unknown): number {
  if (typeof count !== 'number') return DEFAULT_MAX_HEADERS;
  return count > 0 ? Math.min(Math.ceil(count), ANY_NUMBER) : ANY_NUMBER;
}
