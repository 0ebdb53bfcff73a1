// The text of a fatal error.
import { inspect } from '../inspect.ts';
import { writeFully } from '../output.ts';
import type { ThrowSite } from './uncaught.ts';

export function printFatalError(error: unknown, site?: ThrowSite): void {
  const marker = site && ' '.repeat(site.start) + '^'.repeat(Math.max(site.end - site.start, 1));
  const place = site ? `${site.file}:${site.line}\n${site.text}\n${marker}\n\n` : '';
  writeFully(2, `${place}${inspect(error)}\n`);
}
