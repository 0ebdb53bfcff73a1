// What a worker and its parent tell each other. Each message is a pair of a kind and a value.
import type { ErrorDetails } from '../errors.ts';

export interface Settings {
  url: string;
  folder: string;
  name: string;
  isModule: boolean;
  /** The script, if only the parent can read it. */
  source?: string;
}

export const Kind = { message: 0, census: 1, error: 2, notLoaded: 3 } as const;

export type Note =
  | [typeof Kind.message, unknown]
  /** Asks a worker to answer once it has run out of work, and is that answer. See census.ts. */
  | [typeof Kind.census, number]
  | [typeof Kind.error, [report: string, details?: ErrorDetails]]
  | [typeof Kind.notLoaded, undefined];
