// Which names are Node's own modules.
import { publicModuleNames } from '../../boot.ts';
import { codedError } from '../errors.ts';

/** These came after npm had packages of the same names, so they need `node:`. */
const NEEDS_PREFIX = /^(?:test|sqlite|sea)(?:\/|$)/;

export function isBuiltin(name: unknown): boolean {
  if (typeof name !== 'string') return false;
  if (name.startsWith('node:')) return publicModuleNames().has(name.slice(5));
  return publicModuleNames().has(name) && !NEEDS_PREFIX.test(name);
}

export function builtinNames(): string[] {
  return [...publicModuleNames()].map((name) => (NEEDS_PREFIX.test(name) ? `node:${name}` : name));
}

export function unknownBuiltin(name: string): Error {
  return codedError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${name}`);
}
