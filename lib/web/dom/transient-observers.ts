// An observer of a subtree goes on hearing of a part that is removed, until its next microtask.
// https://dom.spec.whatwg.org/#transient-registered-observer
import { queueMicrotask } from '../../internal/loop/microtasks.ts';
import { hooks } from './jsdom.ts';
import type { NodeImpl, Registration } from './types.ts';

let watched: NodeImpl[] = [];

function forget(): void {
  for (const node of watched) {
    node._registeredObserverList = node._registeredObserverList!.filter(({ source }) => !source);
  }
  watched = [];
}

function keepObserving(parent: NodeImpl, removed: NodeImpl[]): void {
  for (let above: NodeImpl | null = parent; above && removed.length > 0; above = above.parentNode) {
    for (const source of above._registeredObserverList ?? []) {
      if (source.options.subtree) for (const node of removed) register(node, source, above);
    }
  }
}

function register(node: NodeImpl, source: Registration, owner: NodeImpl): void {
  if (watched.push(node) === 1) queueMicrotask(forget);
  node._registeredObserverList ??= [];
  node._registeredObserverList.push({
    source,
    observer: source.observer,
    // With no options it wants nothing, as is right once the observer is disconnected.
    get options() {
      return owner._registeredObserverList!.includes(source) ? source.options : {};
    },
  });
}

Object.assign(hooks, { keepObserving });
