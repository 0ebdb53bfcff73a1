// `Duplex`: a readable and a writable side in one stream.
import type { CallableClass } from '../events/emitter.ts';
import { anyToDuplex, nodeToWeb, webToNode } from './adapters.ts';
import { defineMembers, inherit } from './base.ts';
import { END_EMITTED, ENDED, ENDING, FINISHED, SWITCHED_OFF } from './flags.ts';
import { initStream } from './lifecycle.ts';
import { beginReading, Readable } from './readable.ts';
import { NO_OPTIONS, ReadableState, WritableState } from './state.ts';
import type { AnyStream, DuplexOptions, Duplex as Shape } from './types.ts';
import { adoptWriteMethods, beginWriting, writableMembers } from './writable.ts';

const statics = {
  from(body: unknown): Duplex {
    return anyToDuplex().duplexFrom(body, 'body');
  },
  fromWeb(pair: unknown, options?: DuplexOptions): Duplex {
    return webToNode().duplexFromWeb(pair, options);
  },
  toWeb(stream: AnyStream, options?: object): AnyStream {
    return nodeToWeb().duplexToWeb(stream, options);
  },
};

export type Duplex = Shape;
export const Duplex = function (this: Duplex, given?: DuplexOptions) {
  if (!(this instanceof Duplex)) return Reflect.construct(Duplex, [given]);
  const options = given ?? NO_OPTIONS;
  const reading = new ReadableState(options, this, true);
  const writing = new WritableState(options, this, true);
  if (options.readable === false) reading.flags |= SWITCHED_OFF | ENDED | END_EMITTED;
  if (options.writable === false) writing.flags |= SWITCHED_OFF | ENDING | ENDED | FINISHED;
  this._readableState = reading;
  this._writableState = writing;
  this.allowHalfOpen = options.allowHalfOpen !== false;
  if (typeof options.read === 'function') this._read = options.read;
  adoptWriteMethods(this, options);
  initStream(this, options, begin);
} as CallableClass<Duplex, DuplexOptions> & typeof statics;
inherit(Duplex, Readable);
Object.assign(Duplex, statics);
defineMembers(Duplex.prototype, writableMembers);

function begin(stream: Duplex): void {
  beginReading(stream);
  beginWriting(stream);
}
