// What a server keeps for its connections, apart from the properties that programs may change.
import type { Timeout } from '../loop/timers.ts';
import type { Connection } from './connection.ts';
import type { IncomingMessage } from './incoming.ts';
import type { ServerResponse } from './response.ts';

export const INTERNALS = Symbol('httpServer');

export interface ServerInternals {
  Request: typeof IncomingMessage;
  Response: typeof ServerResponse;
  uniqueHeaders: Set<string> | null;
  optimizeEmptyRequests: boolean;
  connections: Set<Connection>;
  /** Looks for requests that are overdue, while the server listens. */
  patrol: Timeout | undefined;
}
