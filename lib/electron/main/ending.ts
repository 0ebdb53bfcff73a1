// Electron runs until the app quits. Nobody can close a window here, so the run also ends once
// neither the main process nor any window has work left.
import { writeFully } from '../../internal/output.ts';
import { ending, onLoopEnd } from '../../internal/process/lifecycle.ts';
import { process } from '../../internal/process/object.ts';
import { takeCensus } from '../../web/workers/census.ts';
import { hasFailed, isSteered } from './failures.ts';
import { inputComplaint } from './input.ts';
import { Renderer } from './renderer.ts';

let lastCensus: number | undefined;

/** A window that has yet to answer holds the main loop. */
function awaitsWindows(): boolean {
  for (let census = takeCensus(); census !== undefined; census = takeCensus()) {
    const isStill = census === lastCensus;
    lastCensus = isStill ? undefined : census;
    if (isStill && !Renderer.breakDeadlocks()) return false;
  }
  return true;
}

function failIf(failed: boolean): void {
  if (failed && !process.exitCode) process.exitCode = 1;
}

export function endWhenIdle(): void {
  ending.isPostponed = awaitsWindows;
  onLoopEnd.add(() => failIf(hasFailed()));
  process.on('exit', () => {
    const complaint = inputComplaint();
    if (complaint) writeFully(2, `bucle: ${complaint}\n`);
    failIf(complaint !== undefined || (hasFailed() && isSteered()));
  });
}
