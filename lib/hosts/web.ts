// The browser host. src/web starts web/page.ts, or a worker, on the window that is built here.
// The first import must stay first: Node's timers look up their natives when they load.
import '../web/loop/builtins.ts';
import '../web/loop/run.ts';
import '../web/page.ts';
import { defineProcessMembers } from '../internal/process/members.ts';
import { process } from '../internal/process/object.ts';
import { defineGlobals } from '../web/globals.ts';
import { warmUp } from '../web/warm-up.ts';
import { prepareWorkerScope } from '../web/workers/scope.ts';

/** Runs once, at build time. The snapshot holds what it leaves, with all that this file imports. */
export function prepare(): void {
  // Node's built-ins use `process`, though the page cannot reach it. Their warnings are not its own.
  defineProcessMembers();
  process.emitWarning = () => {};
  defineGlobals();
  prepareWorkerScope();
  warmUp();
}
