// The errors of streams.
import { codedError } from '../errors.ts';

export const notImplemented = (method: string) =>
  codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`);

export const multipleCallback = () =>
  codedError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times');

export const prematureClose = () =>
  codedError(Error, 'ERR_STREAM_PREMATURE_CLOSE', 'Premature close');

export const streamDestroyed = (method: string) =>
  codedError(Error, 'ERR_STREAM_DESTROYED', `Cannot call ${method} after a stream was destroyed`);

export const alreadyFinished = (method: string) =>
  codedError(
    Error,
    'ERR_STREAM_ALREADY_FINISHED',
    `Cannot call ${method} after a stream was finished`,
  );

export const writeAfterEnd = () =>
  codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end');

export const nullValues = () =>
  codedError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');

export const cannotPipe = () =>
  codedError(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable');

/** Keeps both errors, with `outer` first, when a second one happens while handling `inner`. */
export function bothErrors(inner: unknown, outer: unknown): unknown {
  if (!inner || !outer || inner === outer) return inner || outer;
  const { errors, message, code } = outer as AggregateError & { code?: string };
  if (!Array.isArray(errors))
    return Object.assign(new AggregateError([outer, inner], message), { code });
  errors.push(inner);
  return outer;
}
