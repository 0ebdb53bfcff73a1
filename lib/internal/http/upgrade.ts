// The stream that an 'upgrade' listener gets while the request's body is still arriving. Writes go
// to the socket at once, and reads begin where the body ends.
import { Duplex } from '../streams/duplex.ts';
import type { IncomingMessage } from './incoming.ts';
import type { Wire } from './wire.ts';

export class Tunnel extends Duplex {
  #socket: Wire;
  #request: IncomingMessage;

  constructor(socket: Wire, request: IncomingMessage) {
    super({ allowHalfOpen: true });
    this.#socket = socket;
    this.#request = request;
    socket.on('error', (error) => this.destroy(error));
    socket.on('close', () => this.destroy());
  }

  open(first: Uint8Array): void {
    if (first.length > 0) this.push(first);
    this.#socket.on('data', (bytes) => this.push(bytes) || this.#socket.pause());
    this.#socket.on('end', () => this.push(null));
  }

  override _read(): void {
    // Nothing can be read until the body is out of the way.
    this.#request.resume();
    this.#socket.resume();
  }

  override _write(bytes: Uint8Array, _encoding: string, done: Callback): void {
    this.#socket.write(bytes, undefined, done);
  }

  override _final(done: Callback): void {
    this.#socket.once('finish', done).end();
  }

  override _destroy(error: Error | null, done: Callback): void {
    this.#socket.destroy();
    done(error);
  }
}
