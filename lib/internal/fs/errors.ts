import { type CodedError, codedError } from '../errors.ts';
import { errnoOf } from '../system-error.ts';

export const ENOENT = errnoOf('ENOENT');
export const MISSING = [ENOENT, errnoOf('ENOTDIR')];

export const codeOf = (error: unknown) => (error as CodedError | undefined)?.code ?? '';

class SystemError extends Error {}
Object.defineProperty(SystemError.prototype, 'name', { value: 'SystemError', writable: true });

/** For what `rm` and `cp` refuse to do, though the system did not object. */
export function refusal(
  code: string,
  summary: string,
  info: { code: string; message: string; path: string; syscall: string },
): CodedError {
  const { path, syscall } = info;
  const errno = -errnoOf(info.code);
  const message = `${summary}: ${syscall} returned ${info.code} (${info.message}) ${path}`;
  return Object.assign(codedError(SystemError, code, message), {
    info: { ...info, errno },
    errno,
    syscall,
    path,
  });
}
