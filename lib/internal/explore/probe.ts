// What a steered run needs from JavaScript: the user's line behind each queued callback, and the
// error that ends the program.
import { setWatcher } from '../loop/watchers.ts';
import { fatalErrors, type ThrowSite } from '../process/uncaught.ts';

const native = binding<{
  here(): number;
  resumeFrom(place: number): void;
  noteError(message: string, script?: string, line?: number): void;
}>('explore');

// An operation that a built-in starts from a tick has no line of the user's on its stack.
function carryPlace(callback: Callback, type: string): Callback {
  if (type === 'Timeout') return callback;
  const place = native.here();
  return function (...args) {
    native.resumeFrom(place);
    return callback.apply(this, args);
  };
}

type Site = [script?: string, line?: number];

function siteOf(stack: unknown, site?: ThrowSite): Site {
  const frames = [...String(stack).matchAll(/^ +at (?:.*\()?(?:async )?(.+?):(\d+):\d+\)?$/gm)]
    .map(([, script, line]) => [script, Number(line)] as [string, number])
    .filter(([script]) => !script.startsWith('node:'));
  const own = frames.find(([script]) => !script.includes('/node_modules/')) ?? frames[0];
  return own ?? [site?.file, site?.line];
}

function note(error: unknown, site?: ThrowSite): void {
  try {
    const { message, stack } = Object(error);
    const text = typeof message === 'string' ? message : String(error);
    native.noteError(text.split('\n', 1)[0], ...siteOf(stack, site));
  } catch {
    // A value whose getters throw is still told apart by its exit code.
  }
}

export function install(isMainThread: boolean): void {
  setWatcher({ wrap: carryPlace }, true);
  if (!isMainThread) return;
  const { report } = fatalErrors;
  fatalErrors.report = (error, site) => {
    note(error, site);
    report(error, site);
  };
}
