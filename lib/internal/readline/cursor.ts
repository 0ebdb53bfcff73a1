// Moving a terminal's cursor and clearing around it.
import { codedError, invalidArgValue } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { validateFunction } from '../validate.ts';

export interface Output {
  write(text: string, callback?: Callback): boolean;
}

const CSI = '\x1b[';

/** The escape sequences themselves. */
export const sequences = {
  to: (x: number, y?: number) =>
    typeof y === 'number' ? `${CSI}${y + 1};${x + 1}H` : `${CSI}${x + 1}G`,
  by(dx: number, dy: number): string {
    const along = (steps: number, back: string, forth: string) =>
      steps ? `${CSI}${Math.abs(steps)}${steps < 0 ? back : forth}` : '';
    return along(dx, 'D', 'C') + along(dy, 'A', 'B');
  },
  clearLine: (side: number) => `${CSI}${side < 0 ? 1 : side > 0 ? 0 : 2}K`,
  clearScreenDown: `${CSI}0J`,
};

function send(output: Output | null | undefined, text: string, callback: unknown): boolean {
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (output != null && text) return output.write(text, callback);
  if (callback) nextTick(callback, null);
  return true;
}

export function cursorTo(
  output: Output | undefined,
  x: number,
  y?: number | Callback,
  callback?: Callback,
): boolean {
  if (typeof y === 'function') return cursorTo(output, x, undefined, y);
  if (Number.isNaN(x)) throw invalidArgValue('x', x);
  if (Number.isNaN(y)) throw invalidArgValue('y', y);
  if (typeof x === 'number') return send(output, sequences.to(x, y), callback);
  if (output == null || typeof y !== 'number') return send(output, '', callback);
  const message = 'Cannot set cursor row without setting its column';
  throw codedError(TypeError, 'ERR_INVALID_CURSOR_POS', message);
}

export function moveCursor(
  output: Output | undefined,
  dx: number,
  dy: number,
  callback?: Callback,
): boolean {
  return send(output, sequences.by(dx, dy), callback);
}

export function clearLine(output: Output | undefined, side: number, callback?: Callback): boolean {
  return send(output, sequences.clearLine(side), callback);
}

export function clearScreenDown(output: Output | undefined, callback?: Callback): boolean {
  return send(output, sequences.clearScreenDown, callback);
}
