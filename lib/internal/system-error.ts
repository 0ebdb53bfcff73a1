// Errors from the operating system. Bindings return them as negative errno numbers.
import { type CodedError, codedError } from './errors.ts';

const native = binding<{ systemErrors(): [number, string, string][] }>('process');

export interface SystemError extends Error {
  errno: number;
  code: string;
  syscall: string;
  path?: string;
  dest?: string;
  address?: string;
  port?: number;
}

let table: Map<number, [name: string, description: string]> | undefined;

export function systemErrorMap(): Map<number, [name: string, description: string]> {
  table ??= new Map(native.systemErrors().map(([errno, name, text]) => [errno, [name, text]]));
  return table;
}

export function errnoName(errno: number): string {
  return systemErrorMap().get(errno)?.[0] ?? `Unknown system error ${errno}`;
}

const errnoDescription = (errno: number) => systemErrorMap().get(errno)?.[1] ?? 'unknown error';

/** The negative number of a name such as `ENOENT`. */
export function errnoOf(name: string): number {
  return systemErrorMap()
    .entries()
    .find(([, [each]]) => each === name)![0];
}

function create(message: string, errno: number, syscall: string, more: object): SystemError {
  return Object.assign(new Error(message), { errno, code: errnoName(errno), syscall }, more);
}

/** As files report it: "ENOENT: no such file or directory, open 'a.txt'". */
export function fileError(
  errno: number,
  syscall: string,
  path?: string,
  dest?: string,
): SystemError {
  let message = `${errnoName(errno)}: ${errnoDescription(errno)}, ${syscall}`;
  if (path !== undefined) message += ` '${path}'`;
  if (dest !== undefined) message += ` -> '${dest}'`;
  const paths = { ...(path !== undefined && { path }), ...(dest !== undefined && { dest }) };
  return create(message, errno, syscall, paths);
}

/** As sockets and processes report it: "connect ECONNREFUSED 127.0.0.1:80". */
export function errnoError(errno: number, syscall: string, detail = '', more = {}): SystemError {
  return create(`${syscall} ${errnoName(errno)}${detail && ` ${detail}`}`, errno, syscall, more);
}

const WrappingError = class SystemError extends Error {};
Object.defineProperty(WrappingError.prototype, 'name', { value: 'SystemError', writable: true });

/** Node's `SystemError` class: `code` is one of Node's, and the system's own is in `info`. */
export function wrappingError(
  code: string,
  summary: string,
  info: { errno: number; code: string; message: string; syscall: string; path?: string },
): CodedError {
  const { errno, syscall, path } = info;
  let message = `${summary}: ${syscall} returned ${info.code} (${info.message})`;
  if (path !== undefined) message += ` ${path}`;
  const error = codedError(WrappingError, code, message);
  return Object.assign(error, { info, errno, syscall }, path !== undefined && { path });
}

/** The `info` of a call that returned `errno`. */
export function failureInfo(errno: number, syscall: string) {
  return { errno, code: errnoName(errno), message: errnoDescription(errno), syscall };
}
