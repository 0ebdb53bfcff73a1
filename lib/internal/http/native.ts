// The parser of src/protocol. src/node/http.cpp has the same layout of the report, and its flags.
import type { SocketResource } from '../net/handle.ts';

export type ParserHandle = Handle<'HttpParser'>;

export const native = binding<{
  share(report: ArrayBuffer): void;
  create(
    readsRequests: boolean,
    maxHeadSize: number,
    lenient: boolean,
    maxFields: number,
  ): ParserHandle;
  /** Reports the next event. Returns the text of a head, or of the trailers at an end. */
  parse(parser: ParserHandle, input: Uint8Array, offset: number): string;
  finish(parser: ParserHandle): string;
  expectNoBody(parser: ParserHandle, noBody: boolean): void;
  failure(parser: ParserHandle): [code: string, reason: string];
  /** `listener` hears of each read's first event, and gets its bytes if it holds any more. */
  takeReads(
    parser: ParserHandle,
    socket: SocketResource,
    listener: (text: string, input?: Uint8Array) => void,
  ): boolean;
  returnReads(parser: ParserHandle): void;
  /** Returns zero, a negative errno, or what the socket had no room for. */
  send(
    socket: SocketResource,
    head: string,
    body?: string | Uint8Array,
    tail?: string,
  ): number | Uint8Array;
  /** The loop's clock in whole milliseconds, which is its cheapest reading. */
  millisecond(): number;
  methods(): string[];
  fieldNames(): string[];
}>('http');

export const report = new Int32Array(new ArrayBuffer(5 * Int32Array.BYTES_PER_ELEMENT));
native.share(report.buffer);

export const Report = { event: 0, offset: 1, start: 2, flags: 3, code: 4 } as const;
export const Found = { nothing: 0, head: 1, body: 2, end: 3, error: 4 } as const;
export const Flag = {
  isHttp11: 1,
  keepAlive: 2,
  upgrade: 4,
  hasHost: 8,
  hasExpect: 16,
  declaresBody: 32,
  endsMessage: 64,
  betweenMessages: 128,
} as const;

/** Keys are interned, so these compare with literals and index objects at once. */
export const interned = (text: string) => Object.keys({ [text]: 0 })[0];

export const methodsByCode = native.methods().map(interned);
export const knownFieldNames = native.fieldNames().map((name) => interned(name.toLowerCase()));
