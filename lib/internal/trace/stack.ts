// Reads the call stack for src/trace/sites.cpp, which has set the engine to hand over its frames.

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
const REACTIONS = new Set(['then', 'catch', 'finally', 'all', 'allSettled', 'any', 'race']);
const engineError = Error;
const { captureStackTrace } = Error;
const { set } = Reflect;

export const isPackage = (file: string): boolean => file.includes('/node_modules/');
const fileOf = (frame: Frame) => frame.getFileName() ?? '';
const isProgram = (frame: Frame) => fileOf(frame) !== '' && !fileOf(frame).startsWith('node:');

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
  const isWholeFile =
    frame.getEnclosingLineNumber() === 1 && frame.getEnclosingColumnNumber() === 1;
  return frame.getFunctionName() || (isWholeFile ? '(top level)' : '');
}

/** Under a promise hook: how the reaction came about, and whether the program's own line has it. */
function reactionOf(frames: Frame[]): [api: string, direct: boolean] {
  let api = 'await';
  for (const frame of frames) {
    const file = fileOf(frame);
    if (file !== '' && !HOOKS.test(file)) return [api, isProgram(frame)];
    const name = frame.getFunctionName() ?? '';
    if (file === '' && REACTIONS.has(name)) api = name;
  }
  return [api, false];
}

/** The fields of a `Site`, in their order. */
export function readStack(): unknown[] {
  const captured = capture();
  // The engine gives text instead while the program is formatting a stack itself.
  if (typeof captured !== 'object') return [];
  const frames = captured.filter((frame) => !frame.isAsync());
  const programs = frames.filter(isProgram);
  const own = programs.filter((frame) => !isPackage(fileOf(frame)));
  const chosen = own.length > 0 ? own : programs;
  const [api, direct] = reactionOf(frames);
  if (chosen.length === 0) return [api, false];
  const inner = chosen[0];
  const outer = chosen[chosen.length - 1];
  return [
    api,
    direct && inner === programs[0],
    ...[nameOf(inner), fileOf(inner), inner.getLineNumber(), inner.getColumnNumber()],
    ...[nameOf(outer), fileOf(outer)],
    ...[outer.getEnclosingLineNumber(), outer.getEnclosingColumnNumber()],
  ];
}
