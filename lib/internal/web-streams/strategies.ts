// `CountQueuingStrategy` and `ByteLengthQueuingStrategy`.
import { codedError } from '../errors.ts';
import { validateObject } from '../validate.ts';
import { defineInterface } from '../web-interface.ts';

function defineStrategy(name: string, { size }: { size: (chunk: ArrayBufferView) => number }) {
  const { [name]: Strategy } = {
    [name]: class {
      #highWaterMark: number;

      constructor(init: { highWaterMark: number }) {
        validateObject(init, 'init');
        const { highWaterMark } = init;
        if (highWaterMark === undefined) {
          throw codedError(TypeError, 'ERR_MISSING_OPTION', 'init.highWaterMark is required');
        }
        this.#highWaterMark = +highWaterMark;
      }

      get highWaterMark(): number {
        return this.#highWaterMark;
      }

      get size() {
        return size;
      }
    },
  };
  defineInterface(Strategy, ['highWaterMark']);
  return Strategy;
}

export const CountQueuingStrategy = defineStrategy('CountQueuingStrategy', { size: () => 1 });
export const ByteLengthQueuingStrategy = defineStrategy('ByteLengthQueuingStrategy', {
  size: (chunk) => chunk.byteLength,
});
