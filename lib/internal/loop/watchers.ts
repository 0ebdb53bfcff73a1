// Lets tools and `async_hooks` see the callbacks that are queued from JavaScript. While nobody
// watches, the cost is one branch at scheduling and nothing at the call.

export type ResourceType = 'Timeout' | 'Immediate' | 'TickObject' | 'Microtask';

export interface Watcher {
  /** `callback` is being scheduled. Returns what to call in its place. */
  wrap(callback: Callback, type: ResourceType, resource: object): Callback;
  /** A timer or immediate has finished or was cancelled. */
  finished?(resource: object): void;
}

const watchers = new Set<Watcher>();

export const watching = {
  active: false,
  /** Hears of the callbacks and listeners that a built-in is about to call. */
  calling: undefined as ((callbacks: Callback | Callback[]) => void) | undefined,
  /** Hears that a timer which has fired is about to be armed again by `refresh`. */
  rearming: undefined as ((callback: Callback, delay: number) => void) | undefined,
  wrap(callback: Callback, type: ResourceType, resource: object): Callback {
    let wrapped = callback;
    for (const watcher of watchers) wrapped = watcher.wrap(wrapped, type, resource);
    return wrapped;
  },
  finished(resource: object): void {
    for (const watcher of watchers) watcher.finished?.(resource);
  },
};

/** What to call in place of a program's callback, so that a watcher hears of the call. */
export function watched(callback: Callback): Callback {
  const { calling } = watching;
  if (calling === undefined) return callback;
  return (...args) => {
    calling(callback);
    return callback(...args);
  };
}

export function setWatcher(watcher: Watcher, active: boolean): void {
  if (active) watchers.add(watcher);
  else watchers.delete(watcher);
  watching.active = watchers.size > 0;
}
