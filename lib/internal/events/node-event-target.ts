// An event target with an emitter's methods too, as `MessagePort` is. Listeners added with `on`
// get the bare value, so no event is made unless another listener wants one.
import { validateNumber, validateString } from '../validate.ts';
import { EventTarget, targets, WANTS_VALUE } from './event-target.ts';

const ALWAYS = { [WANTS_VALUE]: true };
const ONCE = { [WANTS_VALUE]: true, once: true };

export class NodeEventTarget extends EventTarget {
  setMaxListeners(limit: number): void {
    validateNumber(limit, 'setMaxListeners', 0);
    targets.setLimit(this, limit);
  }

  getMaxListeners(): number {
    return targets.limit(this);
  }

  eventNames(): string[] {
    return targets.types(this);
  }

  listenerCount(type: string): number {
    return targets.count(this, String(type));
  }

  on(type: string, listener: Callback): this {
    this.addEventListener(type, listener, ALWAYS);
    return this;
  }

  addListener(type: string, listener: Callback): this {
    return this.on(type, listener);
  }

  once(type: string, listener: Callback): this {
    this.addEventListener(type, listener, ONCE);
    return this;
  }

  off(type: string, listener: Callback, options?: object): this {
    this.removeEventListener(type, listener, options);
    return this;
  }

  removeListener(type: string, listener: Callback, options?: object): this {
    return this.off(type, listener, options);
  }

  removeAllListeners(type?: string): this {
    for (const each of type === undefined ? targets.types(this) : [String(type)]) {
      targets.clear(this, each);
    }
    return this;
  }

  emit(type: string, value?: unknown): boolean {
    validateString(type, 'type');
    return targets.emit(this, type, value);
  }
}
