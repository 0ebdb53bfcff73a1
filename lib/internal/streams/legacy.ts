// Streams of the oldest kind, which only emit `data` and `end`.
import { fail } from './lifecycle.ts';
import { listenFirst } from './pipe.ts';
import type { AnyStream, Chunk, Readable } from './types.ts';

export function pipeLegacy(source: AnyStream, destination: AnyStream, options?: { end?: boolean }) {
  const stops: (() => void)[] = [];
  const listen = (emitter: AnyStream, name: string, listener: Callback, first = false) => {
    if (first) listenFirst(emitter, name, listener);
    else emitter.on(name, listener);
    stops.push(() => emitter.removeListener(name, listener));
  };
  const detach = () => {
    for (const stop of stops.splice(0)) stop();
  };
  function onError(this: AnyStream, error: unknown) {
    detach();
    if (this.listenerCount?.('error') === 0) this.emit('error', error);
  }
  let concluded = false;
  const conclude = (method: string) => () => {
    if (concluded) return;
    concluded = true;
    destination[method]?.();
  };

  listen(source, 'data', (chunk: Chunk) => {
    if (destination.writable && destination.write(chunk) === false) source.pause?.();
  });
  listen(destination, 'drain', () => source.readable && source.resume?.());
  if (!destination._isStdio && options?.end !== false) {
    listen(source, 'end', conclude('end'));
    listen(source, 'close', conclude('destroy'));
  }
  listen(source, 'error', onError, true);
  listen(destination, 'error', onError, true);
  listen(source, 'end', detach);
  listen(source, 'close', detach);
  listen(destination, 'close', detach);
  destination.emit('pipe', source);
  return destination;
}

/** Makes `readable` give what `source` emits, and lends it the methods of `source`. */
export function wrapLegacy(readable: Readable, source: AnyStream): void {
  let paused = false;
  source.on('data', (chunk: Chunk) => {
    if (readable.push(chunk) || !source.pause) return;
    paused = true;
    source.pause();
  });
  source.on('end', () => readable.push(null));
  source.on('error', (error: unknown) => fail(readable, error));
  source.on('close', () => readable.destroy());
  source.on('destroy', () => readable.destroy());
  readable._read = () => {
    if (!paused || !source.resume) return;
    paused = false;
    source.resume();
  };
  for (const name of Object.keys(source)) {
    if (Reflect.get(readable, name) === undefined && typeof source[name] === 'function') {
      Reflect.set(readable, name, source[name].bind(source));
    }
  }
}
