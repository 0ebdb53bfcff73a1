// The execution ids, and the hooks that hear of them.
import { process } from '../process/object.ts';
import { fatalErrors } from '../process/uncaught.ts';

export type HookName = 'init' | 'before' | 'after' | 'destroy' | 'promiseResolve';
export type Hook = Partial<Record<HookName, Callback>> & { owner: object; trackPromises: boolean };

/** One asynchronous resource, as the hooks know it. */
export interface Scope {
  id: number;
  trigger: number;
  resource: object;
}

const MAIN_SCRIPT_ID = 1;
let lastId = MAIN_SCRIPT_ID;
const entered: Scope[] = [];

export const hooks = {
  /** Replaced and never changed, since a hook may enable or disable others. */
  enabled: [] as readonly Hook[],
  have: (name: HookName) => hooks.enabled.some((hook) => hook[name] !== undefined),
  /** The id outside every scope. */
  outerId: () => MAIN_SCRIPT_ID as number,
};

export function emit(name: HookName, ...args: unknown[]): void {
  try {
    for (const hook of hooks.enabled) hook[name]?.apply(hook.owner, args);
  } catch (error) {
    // The hooks' picture of the program is now wrong, so no handler gets to carry on.
    hooks.enabled = [];
    fatalErrors.report(error);
    process.exit(1);
  }
}

export const currentScope = (): Scope | undefined => entered.at(-1);
export const currentId = (): number => entered.at(-1)?.id ?? hooks.outerId();

export function newScope(resource: object, trigger = currentId()): Scope {
  return { id: ++lastId, trigger, resource };
}

export function announce(scope: Scope, type: string): void {
  if (hooks.enabled.length > 0) emit('init', scope.id, type, scope.trigger, scope.resource);
}

export function enter(scope: Scope): void {
  entered.push(scope);
  if (hooks.enabled.length > 0) emit('before', scope.id);
}

/** Leaves `scope`, and any that a throw left open inside it. */
export function leave(scope: Scope): void {
  const depth = entered.lastIndexOf(scope);
  while (depth >= 0 && entered.length > depth) {
    if (hooks.enabled.length > 0) emit('after', entered.at(-1)!.id);
    entered.pop();
  }
}

export function leaveAll(): void {
  if (entered.length > 0) leave(entered[0]);
}
