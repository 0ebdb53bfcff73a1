// The global `console`.
import { format } from '../inspect.ts';
import { writeFully } from '../output.ts';

export const console = {
  log: (...args: unknown[]) => void writeFully(1, `${format(...args)}\n`),
  error: (...args: unknown[]) => void writeFully(2, `${format(...args)}\n`),
};
