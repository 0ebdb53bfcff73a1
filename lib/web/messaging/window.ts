// `window.postMessage`, and what structured clone makes of the DOM's objects.
import { clone } from '../../internal/clone/clone.ts';
import { cloning, defineHostKind } from '../../internal/clone/kinds.ts';
import { defineNodeKinds } from '../../internal/clone/node-kinds.ts';
import { packParcel, Unpacking } from '../../internal/clone/parcels.ts';
import { toTransferList } from '../../internal/clone/structured-clone.ts';
import { DOMException } from '../../internal/dom-exception.ts';
import { URL } from '../../internal/url/url.ts';
import { requireArguments } from '../checks.ts';
import { implOf, interfaceOf } from '../dom/jsdom.ts';
import type { BlobImpl } from '../dom/types.ts';
import { Source } from '../loop/native.ts';
import { queueTask } from '../loop/tasks.ts';
import { ORIGIN } from '../net/origin.ts';
import { deliver } from './delivery.ts';

type PackedBlob = [bytes: Uint8Array, options: object, name: string | undefined];

defineNodeKinds();
cloning.isForeign = (object) => implOf<object>(object) !== object;
defineHostKind<object, PackedBlob>('web Blob', {
  is: interfaceOf('Blob').is,
  pack(blob) {
    const { _bytes, type, lastModified, name } = implOf<BlobImpl>(blob);
    return [_bytes, { type, lastModified }, name];
  },
  unpack: ([bytes, options, name]) =>
    name === undefined
      ? interfaceOf('Blob').create(globalThis, [[bytes], options])
      : interfaceOf('File').create(globalThis, [[bytes], name, options]),
});

function reaches(targetOrigin: string): boolean {
  if (targetOrigin === '*' || targetOrigin === '/') return true;
  const url = URL.parse(targetOrigin);
  if (url) return url.origin === ORIGIN;
  throw new DOMException(`Invalid target origin '${targetOrigin}'.`, 'SyntaxError');
}

function copy(message: unknown, transfer: unknown[] | undefined): [unknown, object[]] {
  if (!transfer?.length) return [clone(message), []];
  packParcel(message, transfer);
  const unpacking = new Unpacking();
  return [unpacking.unpack(), unpacking.transferred];
}

export function postMessage(message: unknown, options: unknown = {}, list: unknown = undefined) {
  requireArguments(arguments.length, 1, 'postMessage');
  const hasOptions = typeof options === 'object';
  const origin = hasOptions ? Reflect.get(options ?? {}, 'targetOrigin') : options;
  const arrives = reaches(`${origin ?? '/'}`);
  const [data, transferred] = copy(message, toTransferList(hasOptions ? options : list));
  if (!arrives) return;
  const sender = { origin: ORIGIN, source: globalThis };
  queueTask(Source.messages, 'postMessage', () => deliver(globalThis, data, transferred, sender));
}
