// A page's `setTimeout` and `setInterval`. The loop clamps and throttles them.
import { requireArguments } from './checks.ts';
import { callBack, pageWatcher } from './loop/calls.ts';
import { webLoop } from './loop/native.ts';
import { cancelTask, register, type Task } from './loop/tasks.ts';

const { setTimer } = webLoop;
// biome-ignore lint/security/noGlobalEval: a timer's handler may be source text.
const evaluate = globalThis.eval;
const NO_ARGUMENTS: unknown[] = [];

const byId = new Map<number, Timer>();
let lastId = 0;

class Timer implements Task {
  declare slot: number;
  declare repeats: boolean;
  declare id: number;
  declare handler: Callback;
  declare args: unknown[];

  constructor(handler: Callback, delay: number, args: unknown[], repeats: boolean) {
    pageWatcher.timing?.(handler, Math.max(delay, 0));
    this.slot = setTimer(delay, repeats);
    this.repeats = repeats;
    this.id = ++lastId;
    this.handler = handler;
    this.args = args;
  }

  run(): void {
    if (!this.repeats) byId.delete(this.id);
    const name = this.repeats ? 'TimerHandler:setInterval' : 'TimerHandler:setTimeout';
    callBack(name, this.handler, globalThis, this.args);
  }
}

function start(handler: unknown, delay: unknown, args: unknown[], repeats: boolean): number {
  const callback = typeof handler === 'function' ? handler : evaluate.bind(null, `${handler}`);
  const given = args.length === 0 ? NO_ARGUMENTS : args;
  const timer = register(new Timer(callback as Callback, +(delay as number) | 0, given, repeats));
  byId.set(timer.id, timer);
  return timer.id;
}

export function setTimeout(handler: unknown, delay: unknown = 0, ...args: unknown[]): number {
  requireArguments(arguments.length, 1, 'setTimeout');
  return start(handler, delay, args, false);
}

export function setInterval(handler: unknown, delay: unknown = 0, ...args: unknown[]): number {
  requireArguments(arguments.length, 1, 'setInterval');
  return start(handler, delay, args, true);
}

export function clearTimeout(id = 0): void {
  cancelTask(byId.get(id | 0));
  byId.delete(id | 0);
}

export function clearInterval(id = 0): void {
  clearTimeout(id);
}
