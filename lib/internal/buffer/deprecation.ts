import { hasOption } from '../launch.ts';
import { emitWarning } from '../process/warnings.ts';
import { captureFrames } from '../stack-traces.ts';

let warned = false;
/** Looking at the stack is slow, so a package that keeps calling is not looked at for ever. */
let looksLeft = 10_000;

function calledFromPackage(callee: unknown): boolean {
  const { stack } = captureFrames({ stack: '' }, callee, 1);
  return /[\\/]node_modules[\\/]/.test(String(stack));
}

/** Warns once of `new Buffer()`, unless the call is in a package, which the user cannot mend. */
export function warnOfConstructor(callee: unknown): void {
  if (warned || looksLeft-- <= 0) return;
  if (!hasOption('--pending-deprecation') && calledFromPackage(callee)) return;
  warned = true;
  emitWarning(
    'Buffer() is deprecated due to security and usability issues. Please use the ' +
      'Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.',
    'DeprecationWarning',
    'DEP0005',
  );
}
