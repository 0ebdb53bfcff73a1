// Images load, and have the size that their header gives. No pixel is decoded.
import { DOMException } from '../../internal/dom-exception.ts';
import { TextDecoder } from '../../internal/encoding/text-decoder.ts';
import { Source } from '../loop/native.ts';
import { queueTask } from '../loop/tasks.ts';
import { EventTarget } from './events.ts';
import { document, hooks } from './jsdom.ts';
import { defineMembers, prototypeOf } from './members.ts';

type Size = { width: number; height: number };

function svgSize(bytes: Uint8Array): Size | undefined {
  const [tag] = /<svg\b[^>]*>/.exec(new TextDecoder().decode(bytes)) ?? [];
  const length = (name: string) => Number(tag?.match(`\\s${name}=["']([\\d.]+)(px)?["']`)?.[1]);
  return tag ? { width: length('width') || 300, height: length('height') || 150 } : undefined;
}

/** What jsdom asks of a canvas package's image. */
class Image {
  src: Uint8Array = new Uint8Array();
  naturalWidth = 0;
  naturalHeight = 0;

  decode(): void {
    const { rasterSize } = load<typeof import('./raster-size.ts')>('./raster-size.ts');
    const size = rasterSize(this.src) ?? svgSize(this.src);
    if (!size) throw new Error('it is not an image');
    [this.naturalWidth, this.naturalHeight] = [size.width, size.height];
    document._clearStyleCache();
  }
}
Object.assign(hooks.images, { Image });

const { addEventListener } = EventTarget.prototype;

defineMembers<{ complete: boolean; naturalWidth: number }>(prototypeOf('HTMLImageElement'), {
  async decode() {
    await new Promise<void>((resume) => {
      if (this.complete) queueTask(Source.dom, 'decode', resume);
      else
        for (const type of ['load', 'error'])
          addEventListener.call(this, type, resume, { once: true });
    });
    if (this.naturalWidth === 0)
      throw new DOMException('The image cannot be decoded.', 'EncodingError');
  },
});
