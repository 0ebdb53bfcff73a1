import { env } from '../process/env.ts';

export interface ColorStream {
  isTTY?: boolean;
  getColorDepth?(): number;
}

export function wantsColor(stream: ColorStream | undefined): boolean {
  const forced = env.FORCE_COLOR;
  if (forced !== undefined) return ['', '1', '2', '3', 'true'].includes(forced);
  return Boolean(stream?.isTTY) && (stream!.getColorDepth?.() ?? 4) > 2;
}
