// Times the loop's steps, and notices the tasks and frames that take too long.
// https://w3c.github.io/long-animation-frames/

const LONG = 50;
export const SHORTEST_NOTED_SCRIPT = 5;

export interface ScriptRecord {
  invokerType: string;
  invoker: string;
  callback: Callback;
  startTime: number;
  duration: number;
}

export interface FrameRecord {
  startTime: number;
  duration: number;
  renderStart: number;
  styleAndLayoutStart: number;
  blockingDuration: number;
  firstUIEventTimestamp: number;
  scripts: ScriptRecord[];
}

export const slowWork = {
  onLongTask(_startTime: number, _duration: number): void {},
  onLongFrame(_frame: FrameRecord): void {},
};

/** The rendering steps keep this up to date. A time is zero until it has come. */
export const frameProgress = { wanted: false, renderStart: 0, layoutStart: 0, painted: false };

let firstInput = 0;
let start = Infinity;
let longestTask = 0;
let blocking = 0;
let scripts: ScriptRecord[] = [];

export function noteScript(
  [invokerType, invoker, blamed]: [string, string, unknown?],
  called: Callback,
  startTime: number,
  duration: number,
): void {
  const callback = typeof blamed === 'function' ? (blamed as Callback) : called;
  scripts.push({ invokerType, invoker, callback, startTime, duration });
}

export function noteInput(arrival: number): void {
  firstInput ||= arrival;
}

function finishFrame(end: number): void {
  if (end - start > LONG) {
    const { renderStart, layoutStart } = frameProgress;
    // Rendering counts as part of the longest task.
    const longest = longestTask + (renderStart && end - renderStart);
    slowWork.onLongFrame({
      startTime: start,
      duration: end - start,
      renderStart,
      styleAndLayoutStart: layoutStart,
      blockingDuration: blocking - Math.max(0, longestTask - LONG) + Math.max(0, longest - LONG),
      firstUIEventTimestamp: firstInput,
      scripts,
    });
  }
  start = Infinity;
  firstInput = longestTask = blocking = frameProgress.renderStart = frameProgress.layoutStart = 0;
  frameProgress.painted = false;
  if (scripts.length > 0) scripts = [];
}

export function noteStep(began: number, ended: number): void {
  const { renderStart, painted, wanted } = frameProgress;
  start = Math.min(start, began);
  if (renderStart > 0 && !painted) return;
  const taskStart = painted ? renderStart : began;
  const duration = ended - taskStart;
  if (duration > LONG) slowWork.onLongTask(taskStart, duration);
  if (!painted) {
    blocking += Math.max(0, duration - LONG);
    longestTask = Math.max(longestTask, duration);
  }
  if (painted || !wanted) finishFrame(ended);
}
