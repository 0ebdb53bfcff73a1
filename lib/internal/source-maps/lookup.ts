// From a position in code that ran to the one in the source that it was generated from.
import { sourceMapUrls } from '../engine/sources.ts';
import { readText, readTextIfPresent } from '../modules/files.ts';
import { asUrl, joinUrl, pathOfUrl, placeOf, readDataUrl } from '../modules/urls.ts';
import type { ThrowSite } from '../process/uncaught.ts';
import { embeddedSource, type Payload, SourceMap } from './source-map.ts';

/** Lines and columns count from 1, as in a stack trace. */
interface OriginalPosition {
  file: string;
  line: number;
  column: number;
  name?: string;
}

const maps = new Map<string, SourceMap | undefined>();

function resolveSources(payload: Payload, base: string): void {
  const root = payload.sourceRoot?.replace(/[^/]$/, '$&/') ?? '';
  payload.sources &&= payload.sources.map((source) => joinUrl(root + source, base) ?? source);
  if (payload.sourceRoot) payload.sourceRoot = '';
  for (const { map } of payload.sections ?? []) resolveSources(map, base);
}

function fileOf(source: string): string {
  try {
    return placeOf(source);
  } catch {
    // A map that was made on a Windows share names files that have no path here.
    return source;
  }
}

function readMap(name: string, reference: string): SourceMap {
  const url = joinUrl(reference, asUrl(name)) ?? reference;
  const isInline = url.startsWith('data:');
  const payload: Payload = JSON.parse(isInline ? readDataUrl(url)[1] : readText(pathOfUrl(url)));
  resolveSources(payload, isInline ? asUrl(name) : url);
  return new SourceMap(payload);
}

/** The map of a loaded source, by the name that its stack frames have. */
export function sourceMapOf(name: string): SourceMap | undefined {
  const reference = sourceMapUrls.get(name);
  if (reference === undefined) return undefined;
  if (!maps.has(name)) {
    try {
      maps.set(name, readMap(name, reference));
    } catch {
      // Packages often name a map that they do not ship. The generated position is still true.
      maps.set(name, undefined);
    }
  }
  return maps.get(name);
}

/** Works whether or not `--enable-source-maps` is on. */
export function originalPosition(
  name: string,
  line: number,
  column: number,
): OriginalPosition | undefined {
  const entry = sourceMapOf(name)?.findEntry(line - 1, column - 1);
  if (entry?.originalSource === undefined) return undefined;
  return {
    file: fileOf(entry.originalSource),
    line: entry.originalLine + 1,
    column: entry.originalColumn + 1,
    name: entry.name,
  };
}

/** The original of the line that threw, if its text can be had. */
export function originalSite({ file = '', line, start }: ThrowSite): ThrowSite | undefined {
  const position = originalPosition(file, line, start + 1);
  if (!position) return undefined;
  const source =
    embeddedSource(sourceMapOf(file)!, asUrl(position.file)) ?? readTextIfPresent(position.file);
  const text = source?.split(/\r?\n/)[position.line - 1];
  if (text === undefined) return undefined;
  return {
    file: position.file,
    line: position.line,
    start: position.column - 1,
    end: position.column,
    text,
  };
}
