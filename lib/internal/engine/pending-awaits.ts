// Notes the stack at each `await`, until its function goes on. src/engine/pending_awaits.cpp
// reads them. V8 makes a promise for each `await` while hooks are set, and that is the key here.
import { addPromiseHooks } from '../promise-hooks.ts';
import type { CallSite } from '../source-maps/stacks.ts';

const DEPTH = 12;
/** A stack keeps its functions alive, so those that never go on must not pile up. */
const MOST_NOTED = 10_000;

const { captureStackTrace } = Error;
const waiting = new Map<object, { stack?: CallSite[] }>();

/** The program's own settings for stack traces must neither affect these nor notice them. */
function withErrorSetting<T>(name: string, value: unknown, work: () => T): T {
  const programs = Reflect.get(Error, name);
  Reflect.set(Error, name, value);
  try {
    return work();
  } finally {
    Reflect.set(Error, name, programs);
  }
}

export function trackAwaits(allowance?: Int32Array): void {
  function note(promise: object): void {
    const holder = {};
    withErrorSetting('stackTraceLimit', DEPTH, () => captureStackTrace(holder, init));
    if (waiting.size >= MOST_NOTED) waiting.delete(waiting.keys().next().value!);
    waiting.set(promise, holder);
  }

  function init(promise: object, parent?: object): void {
    if (parent === undefined) return;
    if (allowance !== undefined) {
      if (allowance[0] <= 0) return;
      allowance[0]--;
    }
    note(promise);
  }

  function forget(promise: object): void {
    if (waiting.size > 0) waiting.delete(promise);
  }

  addPromiseHooks({ init, before: forget, settled: forget });
}

function describe(site: CallSite): string[] {
  const script = site.getFileName();
  const functionId = [script, site.getEnclosingLineNumber(), site.getEnclosingColumnNumber()];
  const name = site.getFunctionName() ?? '';
  return [script, site.getLineNumber(), site.getColumnNumber(), name, functionId].map(String);
}

/** Each distinct stack, innermost first: script, line, column, name and the function's identity. */
export function stacksOfPendingAwaits(): string[][][] {
  const stacks = new Map<string, string[][]>();
  const keepSites = (_: unknown, sites: CallSite[]) => sites;
  for (const holder of waiting.values()) {
    // The first frame is the one that calls the hooks.
    const [, ...sites] = withErrorSetting('prepareStackTrace', keepSites, () => holder.stack!);
    // `then` has a frame of its own, with no file.
    if (!sites[0]?.getFileName?.() || sites[0].isAsync()) continue;
    const stack = sites.filter((site) => site.getFileName()).map(describe);
    stacks.set(String(stack), stack);
  }
  return [...stacks.values()];
}
