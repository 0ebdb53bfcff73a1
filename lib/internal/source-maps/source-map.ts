// `module.SourceMap`.
import { AnyMap, type TraceMap, traceSegment } from '@jridgewell/trace-mapping';
import { validateObject } from '../validate.ts';

export interface Payload {
  sourceRoot?: string;
  sources?: string[];
  sections?: { map: Payload }[];
}

interface Entry {
  generatedLine: number;
  generatedColumn: number;
  originalSource: string;
  originalLine: number;
  originalColumn: number;
  name: string | undefined;
}

type Origin = {
  name: string | undefined;
  fileName: string;
  lineNumber: number;
  columnNumber: number;
};
type Absent<T> = { [Key in keyof T]?: undefined };

const traces = new WeakMap<SourceMap, TraceMap>();

export class SourceMap {
  readonly #json: string;
  readonly #lineLengths: number[] | undefined;

  constructor(payload: Payload, { lineLengths }: { lineLengths?: number[] } = {}) {
    validateObject(payload, 'payload');
    this.#json = JSON.stringify(payload);
    this.#lineLengths = lineLengths;
    traces.set(this, new AnyMap(this.#json));
  }

  get payload(): Payload {
    return JSON.parse(this.#json);
  }

  get lineLengths(): number[] | undefined {
    return this.#lineLengths?.slice();
  }

  /** The mapping at or before an offset, both of which count from 0. */
  findEntry(lineOffset: number, columnOffset: number): Entry | Absent<Entry> {
    const trace = traces.get(this)!;
    if (!(Number.isInteger(lineOffset) && lineOffset >= 0)) return {};
    const segment = traceSegment(trace, lineOffset, columnOffset);
    if (segment === null || segment.length === 1) return {};
    return {
      generatedLine: lineOffset,
      generatedColumn: segment[0],
      originalSource: trace.sources[segment[1]]!,
      originalLine: segment[2],
      originalColumn: segment[3],
      name: segment.length === 5 ? trace.names[segment[4]] : undefined,
    };
  }

  /** The same for a stack frame's line and column, which count from 1. */
  findOrigin(lineNumber: number, columnNumber: number): Origin | Absent<Origin> {
    const entry = this.findEntry(lineNumber - 1, columnNumber - 1);
    if (entry.originalSource === undefined) return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: entry.originalLine + 1,
      columnNumber: entry.originalColumn + columnNumber - entry.generatedColumn,
    };
  }
}

/** The text of one of the map's sources, if the map holds it. */
export function embeddedSource(map: SourceMap, source: string): string | undefined {
  const trace = traces.get(map)!;
  return trace.sourcesContent?.[trace.sources.indexOf(source)] ?? undefined;
}
