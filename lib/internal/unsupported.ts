// Stand-ins for what bucle lacks. Packages import and extend these while they load, often for a
// feature that the program never uses, so only a call fails.
import { unsupported } from './errors.ts';

export function unsupportedFunction(feature: string): () => never {
  function standIn(): never {
    throw unsupported(feature);
  }
  return Object.defineProperty(standIn, 'name', { value: feature.split('.').at(-1) });
}

/** `names` are separated by spaces. */
export function unsupportedFunctions(module: string, names: string): Record<string, () => never> {
  const standIns = names
    .split(/\s+/)
    .map((name) => [name, unsupportedFunction(`${module}.${name}`)]);
  return Object.fromEntries(standIns);
}
