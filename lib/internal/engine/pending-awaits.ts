// Notes the stack at each `await`, until its function goes on. src/engine/pending_awaits.cpp
// reads them. V8 makes a promise for each `await` while hooks are set, and that is the key here.
import { addPromiseHooks } from '../promise-hooks.ts';
import type { CallSite } from '../source-maps/stacks.ts';
import { captureFrames, withErrorSetting } from '../stack-traces.ts';

const DEPTH = 13;
/** A stack keeps its functions alive, so those that never go on must not pile up. */
const MOST_NOTED = 10_000;

/** Who made a promise matters less, so it is not noted once the allowance is down to this. */
const KEPT_FOR_AWAITS = 1000;

interface Note {
  stack?: CallSite[];
  parent?: object;
}

export const { isPending } = binding<{ isPending(value: unknown): boolean }>('awaits');

const waiting = new Map<object, Note>();
const makers = new WeakMap<object, Note>();

/** The first number of `allowance`, if there is one, says how many more stacks may be noted. */
export function awaitHooks(allowance?: Int32Array) {
  const allowsMoreThan = (count: number) => allowance === undefined || allowance[0] > count;

  function note(depth: number, parent?: object): Note {
    if (allowance !== undefined) allowance[0]--;
    return captureFrames({ parent }, init, depth);
  }

  function init(promise: object, parent?: object): void {
    if (parent === undefined) {
      if (allowsMoreThan(KEPT_FOR_AWAITS)) makers.set(promise, note(3));
    } else if (allowsMoreThan(0) && isPending(parent)) {
      if (waiting.size >= MOST_NOTED) waiting.delete(waiting.keys().next().value!);
      waiting.set(promise, note(DEPTH, parent));
    }
  }

  function forget(promise: object): void {
    if (waiting.size > 0) waiting.delete(promise);
  }

  return { init, forget };
}

export function trackAwaits(): void {
  const { init, forget } = awaitHooks();
  addPromiseHooks({ init, before: forget, settled: forget });
}

const isHookCaller = (site: CallSite) => site.getFileName() === 'node:internal/promise-hooks';

/** None if a built-in of the language, such as `then`, made the promise: its frame has no file. */
function sitesOf(note: Note | undefined): CallSite[] {
  const keepSites = (_: unknown, sites: CallSite[]) => sites;
  const stack = withErrorSetting('prepareStackTrace', keepSites, () => note?.stack);
  const sites = Array.isArray(stack) ? stack.slice(stack.findIndex(isHookCaller) + 1) : [];
  if (!sites[0]?.getFileName() || sites[0].isAsync()) return [];
  return sites.filter((site) => site.getFileName());
}

const functionOf = (site: CallSite): string =>
  `${site.getFileName()}:${site.getEnclosingLineNumber()}:${site.getEnclosingColumnNumber()}`;

/** The async function whose result `note` waits for, perhaps through `then`. */
function awaitedFunction(note: Note): string {
  let promise = note.parent!;
  while (waiting.has(promise)) promise = waiting.get(promise)!.parent!;
  const [maker] = sitesOf(makers.get(promise));
  return maker ? functionOf(maker) : '';
}

/** Each distinct stack, innermost first, with a frame's parts as `Call` in C++ has them. */
export function stacksOfPendingAwaits(): string[][][] {
  const stacks = new Map<string, string[][]>();
  for (const note of waiting.values()) {
    const stack = sitesOf(note).map((site, depth) => [
      `${site.getFileName()}`,
      `${site.getLineNumber()}`,
      `${site.getColumnNumber()}`,
      site.getFunctionName() ?? '',
      functionOf(site),
      depth === 0 ? awaitedFunction(note) : '',
    ]);
    stacks.set(String(stack), stack);
  }
  return [...stacks.values()];
}
