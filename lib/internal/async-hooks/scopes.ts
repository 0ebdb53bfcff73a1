// The execution ids, and the hooks that hear of them.

export type HookName = 'init' | 'before' | 'after' | 'destroy' | 'promiseResolve';
export type Hook = Partial<Record<HookName, Callback>> & { owner: object; trackPromises: boolean };

/** One asynchronous resource, as the hooks know it. */
export interface Scope {
  id: number;
  trigger: number;
  resource: object;
  isPromise: boolean;
}

const { loopStart } = binding<{ loopStart(): number }>('loopMetrics');

const MAIN_SCRIPT_ID = 1;
let lastId = MAIN_SCRIPT_ID;
let outerId = MAIN_SCRIPT_ID;
const entered: Scope[] = [];

export const hooks = {
  /** Replaced and never changed, since a hook may enable or disable others. */
  enabled: [] as readonly Hook[],
  have: (name: HookName) => hooks.enabled.some((hook) => hook[name] !== undefined),
};

export function emit(name: HookName, isPromise: boolean, ...args: unknown[]): void {
  const { enabled } = hooks;
  try {
    for (let index = 0; index < enabled.length; index++) {
      const hook = enabled[index];
      if (hook.trackPromises || !isPromise) hook[name]?.apply(hook.owner, args);
    }
  } catch (error) {
    load<typeof import('./failure.ts')>('./failure.ts').failInHook(error);
  }
}

export const currentScope = (): Scope | undefined => entered.at(-1);
export const isInsidePromise = (): boolean => entered.some((scope) => scope.isPromise);

export function currentId(): number {
  if (entered.length > 0) return entered[entered.length - 1].id;
  if (outerId === MAIN_SCRIPT_ID && loopStart() >= 0) outerId = 0;
  return outerId;
}

export function newScope(resource: object, trigger = currentId(), isPromise = false): Scope {
  return { id: ++lastId, trigger, resource, isPromise };
}

export function announce({ id, trigger, resource, isPromise }: Scope, type: string): void {
  if (hooks.enabled.length > 0) emit('init', isPromise, id, type, trigger, resource);
}

export function enter(scope: Scope): void {
  entered.push(scope);
  if (hooks.enabled.length > 0) emit('before', scope.isPromise, scope.id);
}

/** Leaves `scope`, and any that a full stack left open inside it. */
export function leave(scope: Scope): void {
  if (hooks.enabled.length > 0) emit('after', scope.isPromise, scope.id);
  while (entered.length > 0 && entered.pop() !== scope);
}
