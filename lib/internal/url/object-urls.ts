// The `blob:` URLs of one thread.
import { Blob } from '../blob.ts';
import { randomUUID } from '../crypto/random.ts';
import { invalidArgType } from '../errors.ts';
import { ada } from './native.ts';

const registered = new Map<string | undefined, Blob>();
const keyOf = (url: unknown) => ada.parse(`${url}`)?.replace(/[?#].*/, '');

export function createObjectURL(blob: unknown): string {
  if (!(blob instanceof Blob)) throw invalidArgType('obj', 'Blob', blob);
  const url = `blob:nodedata:${randomUUID()}`;
  registered.set(url, blob);
  return url;
}

export function revokeObjectURL(url: unknown): void {
  registered.delete(keyOf(url));
}

export function resolveObjectURL(url: unknown): Blob | undefined {
  const blob = registered.get(keyOf(url));
  return blob?.slice(0, blob.size, blob.type);
}
