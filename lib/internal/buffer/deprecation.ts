import { hasOption } from '../launch.ts';
import { isCalledByPackage, warnDeprecated } from '../util/deprecate.ts';

let warned = false;
/** Looking at the stack is slow, so a package that keeps calling is not looked at for ever. */
let looksLeft = 10_000;

/** Warns once of `new Buffer()`, unless the call is in a package, which the user cannot mend. */
export function warnOfConstructor(): void {
  if (warned || looksLeft-- <= 0) return;
  if (!hasOption('--pending-deprecation') && isCalledByPackage()) return;
  warned = true;
  warnDeprecated(
    'Buffer() is deprecated due to security and usability issues. Please use the ' +
      'Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.',
    'DEP0005',
  );
}
