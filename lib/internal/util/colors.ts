import { env } from '../process/env.ts';

export interface ColorStream {
  isTTY?: boolean;
  getColorDepth?(): number;
}

export const terminalColorDepth = (): number =>
  load<typeof import('../tty/color-depth.ts')>('../tty/color-depth.ts').colorDepth(env);

export function wantsColor(stream: ColorStream | undefined): boolean {
  if (env.FORCE_COLOR !== undefined) return terminalColorDepth() > 2;
  return Boolean(stream?.isTTY) && (stream!.getColorDepth?.() ?? 4) > 2;
}
