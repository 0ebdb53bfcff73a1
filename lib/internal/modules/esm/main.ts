// An entry that goes through the ES module loader. It starts inside a microtask.
import type { EsModule } from '../../engine/es-module.ts';
import { hasOption, optionValues } from '../../launch.ts';
import { writeFully } from '../../output.ts';
import { onLoopEnd } from '../../process/lifecycle.ts';
import { process } from '../../process/object.ts';
import { raiseUncaught } from '../../process/uncaught.ts';
import { currentFolderUrl, evaluateGraph, loadGraph } from './loader.ts';

const EXIT_UNSETTLED_AWAIT = 13;

function reportUnsettled(module: EsModule | undefined): void {
  if (process.exitCode !== undefined) return;
  process.exitCode = EXIT_UNSETTLED_AWAIT;
  if (hasOption('--no-warnings')) return;
  const { markSite } = load<typeof import('../../process/report.ts')>('../../process/report.ts');
  for (const site of module?.stalledAwaits() ?? []) {
    writeFully(2, `Warning: Detected unsettled top-level await at ${markSite(site)}\n`);
  }
}

/** Evaluates each `--import`, then calls `start` and evaluates the module that it returns. */
export async function runMainModule(start: () => EsModule | undefined): Promise<void> {
  let current: EsModule | undefined;
  const onEnd = () => reportUnsettled(current);
  onLoopEnd.add(onEnd);
  try {
    await undefined;
    for (const specifier of optionValues('--import')) {
      current = loadGraph(specifier, currentFolderUrl());
      await evaluateGraph(current);
    }
    current = start();
    if (current) await evaluateGraph(current);
  } catch (error) {
    raiseUncaught(error, true);
  } finally {
    onLoopEnd.delete(onEnd);
  }
}

export function runMainUrl(url: string): void {
  runMainModule(() => loadGraph(url));
}
