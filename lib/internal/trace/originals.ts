// From a place in the code that ran to the file, line and text that the user wrote.
import { sourceMapUrls, sourceTools } from '../engine/sources.ts';
import { readTextIfPresent } from '../modules/files.ts';
import { asUrl, placeOf } from '../modules/urls.ts';
import { nativeProcess } from '../process/native.ts';
import { recorder } from './native.ts';

const LONGEST_TEXT = 1 << 20;

/** Code that is in no file, such as that of `--eval`, by its name. */
const unfiled = new Map<string, string>();
const given = new Set<string>();
let folder = '';

/** `--calls` shifts columns, and says here how to undo that. */
export const shifts = { undo: (_script: string, _line: number, column: number): number => column };

/** Where the scripts that lie within a page begin, as `file:line:column`. */
export const inlineScripts = new Set<string>();

export const isPackage = (file: string): boolean => file.includes('/node_modules/');
const maps = () => load<typeof import('../source-maps/lookup.ts')>('../source-maps/lookup.ts');

/** Only its source map tells a bundle's packages from the user's own code. */
export function inPackage(script: string, line: number, column: number): boolean {
  if (isPackage(script)) return true;
  if (!sourceMapUrls.has(script) || !maps().sourceMapOf(script)) return false;
  const original = maps().originalPosition(script, line, shifts.undo(script, line, column));
  // What has no original is the bundler's.
  return original === undefined || isPackage(original.file);
}

export function keepSources(): void {
  folder = `${nativeProcess.cwd()}/`.replace(/^\/\/$/, '/');
  const { rewrite } = sourceTools;
  sourceTools.rewrite = (source, origin, kind) => {
    const [name, linesBefore = 0, columnsBefore = 0] = origin;
    if (linesBefore + columnsBefore > 0)
      inlineScripts.add(`${name}:${linesBefore + 1}:${columnsBefore + 1}`);
    if (!/^(\/|file:)/.test(name) || name.includes('[')) unfiled.set(name, source);
    if (!isPackage(name)) {
      recorder.noteSource(
        recorder.place(name, linesBefore + 1, columnsBefore + 1),
        kind === 'module',
      );
    }
    return rewrite(source, origin, kind);
  };
}

function textOf(file: string, embedded: string | undefined): string | undefined {
  if (given.has(file) || isPackage(file)) return undefined;
  given.add(file);
  const text = embedded ?? (file.startsWith('/') ? readTextIfPresent(file) : undefined);
  return text !== undefined && text.length <= LONGEST_TEXT ? text : undefined;
}

/** A file's text comes with the first of its places only. */
export function originalOf(
  script: string,
  line: number,
  shiftedColumn: number,
): [file: string, line: number, column: number, text: string | undefined] {
  const { embeddedSource } = load<typeof import('../source-maps/source-map.ts')>(
    '../source-maps/source-map.ts',
  );
  const column = shifts.undo(script, line, shiftedColumn);
  const mapped = maps().originalPosition(script, line, column);
  const { file, ...at } = mapped ?? { file: placeOf(script), line, column };
  const embedded = mapped
    ? embeddedSource(maps().sourceMapOf(script)!, asUrl(file))
    : unfiled.get(script);
  const name = file.startsWith(folder) ? file.slice(folder.length) : file;
  return [name, at.line, at.column, textOf(file, embedded)];
}
