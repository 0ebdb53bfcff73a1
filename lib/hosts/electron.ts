// The Electron host's main process: the Node host, with the module `electron`.
import { launchApp } from '../electron/main/app.ts';
import { endWhenIdle } from '../electron/main/ending.ts';
import { muteWindowFailures, surviveLoadErrors } from '../electron/main/failures.ts';
import { mainModule } from '../electron/main/module.ts';
import { definePortKinds } from '../electron/main/ports.ts';
import { defineElectron } from '../electron/module.ts';
import { prepare as prepareNode, start as startNode } from './node.ts';

/** Runs once, at build time. The snapshot holds what it leaves, with all that this file imports. */
export function prepare(): void {
  prepareNode();
  definePortKinds();
  muteWindowFailures();
  surviveLoadErrors();
}

export function start(): void {
  defineElectron('browser', mainModule);
  endWhenIdle();
  startNode(launchApp);
}
