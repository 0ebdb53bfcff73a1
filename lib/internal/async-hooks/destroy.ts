// The `destroy` hook, which is called later and in batches.
import { onLoopEnd } from '../process/lifecycle.ts';
import { emit, hooks, type Scope } from './scopes.ts';

const { callLater } = binding<{ callLater(callback: () => void): void }>('hooks');

type Destroyed = Pick<Scope, 'id' | 'isPromise'>;

const waiting: Destroyed[] = [];
const collected = new FinalizationRegistry<Destroyed>(({ id, isPromise }) =>
  emit('destroy', isPromise, id),
);

function flush(): void {
  for (const { id, isPromise } of waiting) emit('destroy', isPromise, id);
  waiting.length = 0;
}
onLoopEnd.add(flush);

export function destroy(scope: Scope): void {
  collected.unregister(scope);
  if (hooks.have('destroy') && waiting.push(scope) === 1) callLater(flush);
}

export function destroyWhenCollected(scope: Scope): void {
  if (!hooks.have('destroy')) return;
  collected.register(scope.resource, { id: scope.id, isPromise: scope.isPromise }, scope);
}
