// What a window has of Node: all of it, or the little that the sandbox leaves to a preload script.
import { loadPublic } from '../../boot.ts';
import { Buffer } from '../../internal/buffer/buffer.ts';
import { moduleWorld } from '../../internal/engine/scripts.ts';
import { EventEmitter } from '../../internal/events/emitter.ts';
import { clearImmediate, setImmediate } from '../../internal/loop/immediates.ts';
import { moduleAt, requireFor } from '../../internal/modules/commonjs.ts';
import { dirname, resolve } from '../../internal/path/posix.ts';
import { reallyExit } from '../../internal/process/exit.ts';
import { describeLaunch } from '../../internal/process/members.ts';
import { process } from '../../internal/process/object.ts';
import { defineElectron, MODULE_NAMES } from '../module.ts';
import { EXIT_CRASHED, type Settings } from '../protocol.ts';
import { windowModule } from './module.ts';
import { isIsolated, worlds } from './worlds.ts';

const SANDBOXED_MODULES = [...MODULE_NAMES, 'events', 'timers', 'url'];
const SANDBOXED_PROCESS = `
  arch argv contextIsolated crash env execPath isMainFrame nextTick pid platform sandboxed type
  uptime version versions`;

export function requireInSandbox(name: string): unknown {
  if (SANDBOXED_MODULES.includes(name.replace(/^node:/, ''))) return loadPublic(name);
  const advice = 'a sandboxed preload script has only electron, events, timers and url';
  throw new Error(`module not found: ${name} (${advice}; set webPreferences.sandbox to false)`);
}

function describeProcess({ additionalArguments, contextIsolation, sandbox }: Settings): void {
  describeLaunch();
  defineElectron('renderer', windowModule);
  // The thread stands for the renderer's process, so only it ends.
  const crash = () => reallyExit(EXIT_CRASHED);
  Object.assign(process, {
    argv: [process.execPath, '--type=renderer', ...additionalArguments],
    contextIsolated: contextIsolation,
    sandboxed: sandbox || undefined,
    isMainFrame: true,
    abort: crash,
    crash,
  });
}

function sandboxedProcess(): object {
  const members = SANDBOXED_PROCESS.trim()
    .split(/\s+/)
    .map((name) => [name, process[name]]);
  return Object.assign(new EventEmitter(), Object.fromEntries(members));
}

function pageModuleMembers(path: string): object {
  const module = moduleAt(path);
  return { module, require: requireFor(module), __filename: path, __dirname: dirname(path) };
}

/** Returns the `process` that scripts will see. */
export function provideNode(settings: Settings): EventEmitter {
  const { contextIsolation, nodeIntegration, sandbox, file } = settings;
  const { global, Object: home } = worlds.preload;
  describeProcess(settings);
  const seen = (sandbox ? sandboxedProcess() : process) as EventEmitter;
  const globals = { process: seen, Buffer, global, setImmediate, clearImmediate };
  moduleWorld.home = home;
  if (isIsolated()) {
    Object.assign(global, globals);
  } else if (nodeIntegration && !sandbox && !contextIsolation) {
    Object.assign(global, globals, pageModuleMembers(file?.path ?? resolve('index.html')));
  } else {
    // The script shares its globals with a page that must not have these.
    moduleWorld.scopes = [Object.setPrototypeOf(globals, null)];
  }
  return seen;
}
