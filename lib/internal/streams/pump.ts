// Writes what an iterable gives into a stream, no faster than the stream takes it.
import { bothErrors } from './errors.ts';
import { finished } from './finished.ts';
import { isWebTransform } from './status.ts';
import type { AnyStream, WriteCallback } from './types.ts';

type Source = AsyncIterable<unknown>;

export async function pumpToNode(
  source: Source,
  to: AnyStream,
  ends: boolean,
  done: WriteCallback,
) {
  let failure: unknown;
  let waiter: PromiseWithResolvers<void> | undefined;
  const wake = (error?: unknown) => {
    failure ||= error;
    if (failure) waiter?.reject(failure);
    else waiter?.resolve();
    waiter = undefined;
  };
  const nextNews = () => {
    if (failure) return Promise.reject(failure);
    waiter = Promise.withResolvers();
    return waiter.promise;
  };
  to.on('drain', wake);
  const stop = finished(to, { readable: false }, wake);
  try {
    if (to.writableNeedDrain) await nextNews();
    for await (const chunk of source) {
      if (!to.write(chunk)) await nextNews();
    }
    if (ends) {
      to.end();
      await nextNews();
    }
    done();
  } catch (error) {
    done(bothErrors(failure, error));
  } finally {
    stop();
    to.off('drain', wake);
  }
}

export async function pumpToWeb(source: Source, to: AnyStream, ends: boolean, done: WriteCallback) {
  const writer = (isWebTransform(to) ? to.writable : to).getWriter();
  try {
    for await (const chunk of source) {
      await writer.ready;
      // A failed write shows in `ready`.
      writer.write(chunk).catch(() => {});
    }
    await writer.ready;
    if (ends) await writer.close();
    done();
  } catch (error) {
    await writer.abort(error).then(() => done(error), done);
  }
}
