// The named channels of `node:diagnostics_channel`.
import { invalidArgType } from '../errors.ts';
import { throwLater } from '../loop/ticks.ts';
import { validateFunction } from '../validate.ts';

type Name = string | symbol;
interface Store {
  run(value: unknown, body: () => unknown): unknown;
}

/** A channel is held weakly until someone subscribes, since its name may never be used again. */
const byName = new Map<Name, WeakRef<Channel>>();
const inUse = new Set<Channel>();
let collected: FinalizationRegistry<Name> | undefined;

export class Channel {
  name: Name;
  /** Replaced, never changed, so that a subscriber can leave during a publication. */
  #subscribers: Callback[] = [];
  #stores: Map<Store, Callback | undefined> | undefined;
  #isInUse = false;

  constructor(name: Name) {
    this.name = name;
    byName.set(name, new WeakRef(this));
    collected ??= new FinalizationRegistry((key) => byName.get(key)?.deref() || byName.delete(key));
    collected.register(this, name);
  }

  get hasSubscribers(): boolean {
    return this.#isInUse;
  }

  subscribe(subscriber: Callback): void {
    validateFunction(subscriber, 'subscription');
    this.#subscribers = [...this.#subscribers, subscriber];
    this.#update();
  }

  unsubscribe(subscriber: Callback): boolean {
    const index = this.#subscribers.indexOf(subscriber);
    if (index < 0) return false;
    this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#update();
    return true;
  }

  bindStore(store: Store, transform?: Callback): void {
    this.#stores ??= new Map();
    this.#stores.set(store, transform);
    this.#update();
  }

  unbindStore(store: Store): boolean {
    const wasBound = this.#stores?.delete(store) ?? false;
    this.#update();
    return wasBound;
  }

  publish(message: unknown): void {
    if (!this.#isInUse) return;
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        // A subscriber's fault does not reach the publisher.
        throwLater(error);
      }
    }
  }

  runStores(message: unknown, body: Callback, self?: unknown, ...args: unknown[]): unknown {
    let run = () => {
      this.publish(message);
      return body.apply(self, args);
    };
    for (const [store, transform] of this.#stores ?? []) {
      const inner = run;
      run = () => {
        let value = message;
        try {
          if (transform) value = transform(message);
        } catch (error) {
          throwLater(error);
          return inner();
        }
        return store.run(value, inner);
      };
    }
    return run();
  }

  #update(): void {
    this.#isInUse = this.#subscribers.length > 0 || Boolean(this.#stores?.size);
    if (this.#isInUse) inUse.add(this);
    else inUse.delete(this);
  }
}

export function channel(name: Name): Channel {
  const known = byName.get(name)?.deref();
  if (known) return known;
  if (typeof name !== 'string' && typeof name !== 'symbol') {
    throw invalidArgType('channel', ['string', 'symbol'], name);
  }
  return new Channel(name);
}

export function hasSubscribers(name: Name): boolean {
  return byName.get(name)?.deref()?.hasSubscribers ?? false;
}
