// Reads the call stack for src/trace/sites.cpp, which has set the engine to hand over its frames.
import { sourceMapUrls } from '../engine/sources.ts';
import { inlineScripts, inPackage } from './originals.ts';

interface Frame {
  getFileName(): string | null | undefined;
  getFunctionName(): string | null;
  getLineNumber(): number;
  getColumnNumber(): number;
  getEnclosingLineNumber(): number;
  getEnclosingColumnNumber(): number;
  isAsync(): boolean;
}

const DEEPEST = 40;
const HOOKS = /^node:internal\/(trace\/|promise-hooks)/;
/** These run the microtasks, so what lies above them is a microtask's own. */
const TRAMPOLINES = /^node:(internal\/loop\/run|web\/loop\/calls)$/;
const METHODS = new Set(['then', 'catch', 'finally']);
const COMBINATORS = new Set(['all', 'allSettled', 'any', 'race']);
const TOP_LEVEL = '(top level)';
const NO_FUNCTION = ['', '', 0, 0, false];
const engineError = Error;
const { captureStackTrace } = Error;
const { set } = Reflect;

const fileOf = (frame: Frame) => frame.getFileName() ?? '';
const isProgram = (frame: Frame) => fileOf(frame) !== '' && !fileOf(frame).startsWith('node:');
const isPackaged = (frame: Frame) =>
  inPackage(fileOf(frame), frame.getLineNumber(), frame.getColumnNumber());

function capture(): Frame[] | string | undefined {
  const holder: { stack?: Frame[] | string } = {};
  const limit = engineError.stackTraceLimit;
  try {
    set(engineError, 'stackTraceLimit', DEEPEST);
    captureStackTrace(holder, readStack);
  } finally {
    set(engineError, 'stackTraceLimit', limit);
  }
  return holder.stack;
}

function nameOf(frame: Frame): string {
  const start = `${frame.getEnclosingLineNumber()}:${frame.getEnclosingColumnNumber()}`;
  const isWholeScript = start === '1:1' || inlineScripts.has(`${fileOf(frame)}:${start}`);
  return frame.getFunctionName() || (isWholeScript ? TOP_LEVEL : '');
}

function atItsLine(frame: Frame | undefined): unknown[] {
  if (frame === undefined || !isProgram(frame)) return NO_FUNCTION;
  return [
    nameOf(frame),
    fileOf(frame),
    frame.getLineNumber(),
    frame.getColumnNumber(),
    isPackaged(frame),
  ];
}

function atItsStart(frame: Frame | undefined): unknown[] {
  if (frame === undefined) return NO_FUNCTION;
  // A bundle begins with whichever file came first.
  if (nameOf(frame) === TOP_LEVEL && sourceMapUrls.has(fileOf(frame))) return atItsLine(frame);
  const start = [frame.getEnclosingLineNumber(), frame.getEnclosingColumnNumber()];
  return [nameOf(frame), fileOf(frame), ...start, isPackaged(frame)];
}

/** Under a promise hook: how the reaction came about, and the frame that asked for it. */
function reactionOf(frames: Frame[]): [api: string, asker: Frame | undefined] {
  let api = 'await';
  for (const frame of frames) {
    const file = fileOf(frame);
    // jsdom queues that microtask with a promise.
    if (frame.getFunctionName() === 'queueMutationObserverMicrotask') api = 'MutationObserver';
    if (file !== '' && !HOOKS.test(file)) return [api, TRAMPOLINES.test(file) ? undefined : frame];
    const name = (file === '' && frame.getFunctionName()) || '';
    if (METHODS.has(name)) api = name;
    else if (COMBINATORS.has(name)) api = `Promise.${name}`;
  }
  return [api, undefined];
}

/** What `Sites::read_stack` makes a `Site` of. */
export function readStack(): unknown[] {
  const captured = capture();
  // The engine gives text instead while the program is formatting a stack itself.
  if (typeof captured !== 'object') return [];
  const frames = captured.filter((frame) => !frame.isAsync());
  const programs = frames.filter(isProgram);
  const own = programs.filter((frame) => !isPackaged(frame));
  const chosen = own.length > 0 ? own : programs;
  const [api, asker] = reactionOf(frames);
  const functions = [atItsLine(chosen[0]), atItsStart(chosen.at(-1)), atItsLine(asker)];
  return [api, asker === undefined, ...functions.flat()];
}
