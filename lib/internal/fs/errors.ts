import type { CodedError } from '../errors.ts';
import { errnoOf, wrappingError } from '../system-error.ts';

export const ENOENT = errnoOf('ENOENT');
export const MISSING = [ENOENT, errnoOf('ENOTDIR')];

export const codeOf = (error: unknown) => (error as CodedError | undefined)?.code ?? '';

/** For what `rm` and `cp` refuse to do, though the system did not object. */
export function refusal(
  code: string,
  summary: string,
  info: { code: string; message: string; path: string; syscall: string },
): CodedError {
  return wrappingError(code, summary, { ...info, errno: -errnoOf(info.code) });
}
