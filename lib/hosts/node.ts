// The Node host's main thread.
// Nearly every program uses these, and they load faster with the snapshot than apart from it.
import '../node/fs.ts';
import '../node/fs/promises.ts';
import { defineGlobals } from '../internal/globals.ts';
import { runEntry } from '../internal/modules/entry.ts';
import { env } from '../internal/process/env.ts';
import { connectLoop } from '../internal/process/lifecycle.ts';
import {
  applyEnvFiles,
  defineProcessMembers,
  describeLaunch,
} from '../internal/process/members.ts';
import { emitSignals } from '../internal/process/signals.ts';

/** Runs once, at build time. The snapshot holds what it leaves, with all that this file imports. */
export function prepare(): void {
  defineProcessMembers();
  defineGlobals();
}

/** `beforeEntry` is for a host that is built on this one. */
export function start(beforeEntry?: () => void): void {
  connectLoop();
  describeLaunch();
  applyEnvFiles();
  emitSignals();
  if (env.NODE_CHANNEL_FD) {
    type Parent = typeof import('../internal/child-process/parent.ts');
    load<Parent>('../internal/child-process/parent.ts').connectToParent();
  }
  beforeEntry?.();
  runEntry();
}
