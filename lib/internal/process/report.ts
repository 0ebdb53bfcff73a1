// The text of a fatal error.
import { nativeScripts } from '../engine/scripts.ts';
import { inspect } from '../inspect.ts';
import { writeFully } from '../output.ts';
import { process } from './object.ts';
import type { ThrowSite } from './uncaught.ts';

/** A minified line is cut down to this many characters on each side of the fault. */
const CONTEXT = 120;

/** The file and line, the source line, and carets beneath the fault. */
export function markSite({ file, line, start, end, text }: ThrowSite): string {
  const from = text.length > 4 * CONTEXT ? Math.max(start - CONTEXT, 0) : 0;
  const shown = text.slice(from, from + 4 * CONTEXT);
  const indent = shown.slice(0, Math.max(start - from, 0)).replace(/[^\t]/g, ' ');
  const carets = '^'.repeat(Math.max(Math.min(end - start, shown.length - indent.length), 1));
  return `${file || '<anonymous_script>'}:${line}\n${shown}\n${indent}${carets}\n`;
}

export const isProgram = (site: ThrowSite | undefined): site is ThrowSite =>
  site !== undefined && !site.file?.startsWith('node:');

/** The program's line, and never one of bucle's own that only passed the error on. */
function programSite(error: unknown, thrownAt: ThrowSite | undefined): ThrowSite | undefined {
  return [thrownAt, Error.isError(error) ? nativeScripts.siteOfError(error) : undefined].find(
    isProgram,
  );
}

function describe(error: unknown): string {
  if (typeof error === 'string') return error;
  try {
    return inspect(error, { customInspect: false, depth: 5 });
  } catch {
    return 'An error was thrown that cannot be shown.';
  }
}

function inOriginalSource(site: ThrowSite): ThrowSite {
  if (!process.sourceMapsEnabled) return site;
  return (
    load<typeof import('../source-maps/lookup.ts')>('../source-maps/lookup.ts').originalSite(
      site,
    ) ?? site
  );
}

export function printFatalError(error: unknown, thrownAt?: ThrowSite): void {
  const site = programSite(error, thrownAt);
  const description = describe(error);
  // An error that came through `vm` has its line at the top of its stack already.
  const needsMark = site && !description.startsWith(`${site.file}:${site.line}\n`);
  writeFully(2, `${needsMark ? `${markSite(inOriginalSource(site))}\n` : ''}${description}\n`);
}
