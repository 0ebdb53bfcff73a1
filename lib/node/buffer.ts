import { bufferOver } from '../internal/buffer/allocate.ts';
import { Buffer } from '../internal/buffer/buffer.ts';
import { MAX_LENGTH, MAX_STRING_LENGTH } from '../internal/buffer/checks.ts';
import { inspection } from '../internal/buffer/methods.ts';
import { encodings } from '../internal/buffer/native.ts';
import { transcode } from '../internal/buffer/transcode.ts';
import { atob, btoa } from '../internal/encoding/base64.ts';
import { invalidArgType } from '../internal/errors.ts';
import { defineLazy } from '../internal/lazy.ts';
import { isAnyArrayBuffer, isTypedArray } from '../internal/util/types.ts';
import { validateNumber } from '../internal/validate.ts';

function viewOf(input: unknown): ArrayBufferView {
  if (isTypedArray(input)) return input;
  if (isAnyArrayBuffer(input))
    return input.byteLength === 0 ? new Uint8Array(0) : bufferOver(input);
  throw invalidArgType('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
}

const buffer = {
  Buffer,
  transcode,
  isUtf8: (input: unknown) => encodings.isUtf8(viewOf(input)),
  isAscii: (input: unknown) => encodings.isAscii(viewOf(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  btoa,
  atob,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return inspection.maxBytes;
  },
  set INSPECT_MAX_BYTES(value: number) {
    validateNumber(value, 'INSPECT_MAX_BYTES', 0);
    inspection.maxBytes = value;
  },
};

const blob = () => load<typeof import('../internal/blob.ts')>('../internal/blob.ts');
defineLazy(buffer, {
  Blob: () => blob().Blob,
  File: () => blob().File,
  resolveObjectURL: () =>
    load<typeof import('../internal/url/object-urls.ts')>('../internal/url/object-urls.ts')
      .resolveObjectURL,
});

export default buffer;
