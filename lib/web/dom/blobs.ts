// Reading a `Blob`: from a later task, as in a browser, or as a stream.
import { TextDecoder } from '../../internal/encoding/text-decoder.ts';
import { Source } from '../loop/native.ts';
import { queueTask } from '../loop/tasks.ts';
import { implOf } from './jsdom.ts';
import { prototypeOf } from './members.ts';
import type { BlobImpl } from './types.ts';

const copyOf = (blob: object) => implOf<BlobImpl>(blob)._bytes.slice();

const reader = (convert: (bytes: Uint8Array) => unknown) =>
  function (this: object) {
    return new Promise((resolve) => {
      const bytes = copyOf(this);
      queueTask(Source.dom, 'Blob', () => resolve(convert(bytes)));
    });
  };

Object.assign(prototypeOf('Blob'), {
  arrayBuffer: reader((bytes) => bytes.buffer),
  bytes: reader((bytes) => bytes),
  text: reader((bytes) => new TextDecoder().decode(bytes)),
  stream() {
    const { Blob } = load<typeof import('../../internal/blob.ts')>('../../internal/blob.ts');
    return new Blob([copyOf(this)]).stream();
  },
});
