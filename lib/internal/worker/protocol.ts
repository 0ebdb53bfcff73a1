// What a worker and its parent say on their own channel, beside the one that the program uses.
import type { LooseEnd } from '../clone/node-kinds.ts';
import type { PackedError } from './errors.ts';

export type ResourceLimits = Record<
  'maxYoungGenerationSizeMb' | 'maxOldGenerationSizeMb' | 'codeRangeSizeMb' | 'stackSizeMb',
  number
>;

export type OutputName = 'stdout' | 'stderr';
export type Chunk = string | Uint8Array;

/** The first message, which waits for the worker when it starts. */
export interface Setup {
  threadId: number;
  threadName: string;
  program: { file: string } | { source: string };
  argv: string[];
  workerData: unknown;
  environmentData: Map<unknown, unknown> | undefined;
  resourceLimits: ResourceLimits;
  hasStdin: boolean;
  tracksDescriptors: boolean;
  publicEnd: LooseEnd;
}

/** A message of `postMessageToThread`, or the answer to one. It hops along the tree of threads. */
export interface Relayed {
  type: 'relayed';
  source: number;
  destination: number;
  number: number;
  value?: unknown;
  transfer?: unknown[];
  outcome?: 'heard' | 'unheard' | 'threw';
}

export type ToWorker =
  { type: 'stdin'; chunk: Chunk | null } | { type: 'wanted'; name: OutputName } | Relayed;

export type ToParent =
  | { type: 'online' }
  | { type: 'error'; error: PackedError }
  | { type: OutputName; chunk: Chunk | null; waits: boolean }
  | { type: 'wanted' }
  | { type: 'descendant'; threadId: number; lives: boolean }
  | Relayed;
