// The two places where a tool can watch a program's code arrive, in any host.
import type { Origin } from './scripts.ts';

export type SourceKind = 'script' | 'commonjs' | 'module';

export const sourceTools = {
  /** Each of the program's own sources passes here last, as JavaScript, before it is compiled. */
  rewrite: (source: string, _origin: Origin, _kind: SourceKind): string => source,
  /** Hears when a loader starts to resolve, read or compile, and when it stops. */
  onLoading(_active: boolean): void {},
};

/** The `sourceMappingURL` of each compiled source that has one, by the source's name. */
export const sourceMapUrls = new Map<string, string>();

let loading = false;

/** Runs a loader's own work, as opposed to the code that it loads. */
export function whileLoading<T>(work: () => T): T {
  if (loading) return work();
  loading = true;
  try {
    sourceTools.onLoading(true);
    return work();
  } finally {
    loading = false;
    sourceTools.onLoading(false);
  }
}
