// What happens when an async hook throws.
import { inspect } from '../inspect.ts';
import { writeFully } from '../output.ts';
import { exit } from '../process/exit.ts';
import { isStackOverflow } from '../promise-hooks.ts';
import { hooks } from './scopes.ts';

/** The hooks' picture of the program is now wrong, so no handler gets to carry on. */
export function failInHook(error: unknown): never {
  if (isStackOverflow(error)) throw error;
  hooks.enabled = [];
  const stack = (error as Error | undefined)?.stack;
  writeFully(2, `${typeof stack === 'string' ? stack : `Error: ${inspect(error)}`}\n`);
  return exit(1);
}
