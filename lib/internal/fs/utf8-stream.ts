// `fs.Utf8Stream`, a buffered writer for logs. Node's is the sonic-boom package, and so is this.
import { loadPublic } from '../../boot.ts';
import { Buffer } from '../buffer/buffer.ts';
import { EventEmitter } from '../events/emitter.ts';
import {
  validateBoolean,
  validateFunction,
  validateObject,
  validateOneOf,
  validateUint32,
} from '../validate.ts';
import type { Options } from './arguments.ts';

type Writer = (new (options: object) => Utf8Stream) & { prototype: object };

/** `functions` replace some of those in `fs`. */
function writerWith(functions: object): Writer {
  const fs = Object.setPrototypeOf({ ...functions }, loadPublic('fs') as object);
  const { writeSync } = fs;
  // The package would repeat for ever a write that reports no count.
  fs.writeSync = (fd: number, data: string, ...rest: unknown[]) =>
    writeSync(fd, data, ...rest) ?? Buffer.byteLength(data);
  const Writer = load<(fs: object) => Writer>('sonic-boom')(fs);
  Object.setPrototypeOf(Writer.prototype, Utf8Stream.prototype);
  return Object.defineProperty(Writer, 'name', { value: 'Utf8Stream' });
}

let PlainWriter: Writer | undefined;

function validate(options: Options): void {
  const given = (names: string[]) => names.filter((name) => options[name] !== undefined);
  for (const name of given(['minLength', 'maxLength', 'maxWrite', 'periodicFlush'])) {
    validateUint32(options[name], `options.${name}`);
  }
  for (const name of given(['sync', 'fsync', 'append', 'mkdir'])) {
    validateBoolean(options[name], `options.${name}`);
  }
  for (const name of given(['retryEAGAIN'])) validateFunction(options[name], `options.${name}`);
  for (const name of given(['fs'])) validateObject(options[name], `options.${name}`);
  validateOneOf(options.contentMode ?? 'utf8', 'options.contentMode', ['buffer', 'utf8']);
}

export class Utf8Stream extends EventEmitter {
  declare private _writing: boolean;
  declare private _fsync: boolean;
  declare private _periodicFlush: number;
  declare destroy: () => void;

  constructor(options: Options = {}) {
    super();
    validateObject(options, 'options');
    validate(options);
    PlainWriter ??= writerWith({});
    const Writer = options.fs ? writerWith(options.fs) : PlainWriter;
    // biome-ignore lint/correctness/noConstructorReturn: the package's class inherits from this one.
    return Object.assign(new Writer(options), { contentMode: options.contentMode ?? 'utf8' });
  }

  get writing(): boolean {
    return this._writing;
  }

  get fsync(): boolean {
    return this._fsync;
  }

  get periodicFlush(): number {
    return this._periodicFlush;
  }

  [Symbol.dispose](): void {
    this.destroy();
  }
}
