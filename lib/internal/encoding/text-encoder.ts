import { allocateAlone } from '../buffer/allocate.ts';
import { utf8 } from '../buffer/codecs.ts';
import { encodings, memory } from '../buffer/native.ts';
import { invalidArgType } from '../errors.ts';
import { inspect, inspectCustom } from '../inspect.ts';
import { isUint8Array } from '../util/types.ts';
import { validateString } from '../validate.ts';
import { defineInterface } from '../web-interface.ts';

const unitsRead = new Uint32Array(1);
/** Short text is written here first, so that its array can stay inside V8's heap. */
const scratch = allocateAlone(64);

export class TextEncoder {
  readonly #encoding = 'utf-8';

  get encoding(): string {
    return this.#encoding;
  }

  encode(input: unknown = ''): Uint8Array<ArrayBuffer> {
    this.#encoding;
    const text = `${input}`;
    const size = utf8.byteLength(text);
    if (size > scratch.length) {
      const bytes = new Uint8Array(memory.allocate(size));
      utf8.write(bytes, text, 0, size);
      return bytes;
    }
    const bytes = new Uint8Array(size);
    utf8.write(scratch, text, 0, size);
    for (let at = 0; at < size; at++) bytes[at] = scratch[at];
    return bytes;
  }

  encodeInto(src: string, dest: Uint8Array): { read: number; written: number } {
    this.#encoding;
    validateString(src, 'src');
    if (!isUint8Array(dest)) throw invalidArgType('dest', 'Uint8Array', dest);
    const written = encodings.encodeInto(src, dest, unitsRead);
    return { read: unitsRead[0], written };
  }

  [inspectCustom](depth: number, options: object): unknown {
    const encoding = this.#encoding;
    return depth < 0 ? this : inspect({ encoding }, options);
  }
}

defineInterface(TextEncoder);
