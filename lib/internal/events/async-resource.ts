// `EventEmitterAsyncResource`: an emitter whose listeners run in the context that it was made in.
import { AsyncResource } from '../async-hooks/resource.ts';
import { validateString } from '../validate.ts';
import { type EmitterOptions, EventEmitter, type EventName } from './emitter.ts';

type Options = EmitterOptions & { name?: string; triggerAsyncId?: number };

class EmitterResource extends AsyncResource {
  #emitter: EventEmitter;

  constructor(emitter: EventEmitter, name: string, options: Options | undefined) {
    super(name, options);
    this.#emitter = emitter;
  }

  get eventEmitter(): EventEmitter {
    return this.#emitter;
  }
}

export class EventEmitterAsyncResource extends EventEmitter {
  #resource: EmitterResource;

  constructor(given: Options | string | undefined = undefined) {
    const options = typeof given === 'string' ? { name: given } : given;
    if (new.target === EventEmitterAsyncResource) validateString(options?.name, 'options.name');
    super(options);
    this.#resource = new EmitterResource(this, options?.name || new.target.name, options);
  }

  override emit(name: EventName, ...args: unknown[]): boolean {
    return this.#resource.runInAsyncScope(super.emit, this, name, ...args) as boolean;
  }

  emitDestroy(): void {
    this.#resource.emitDestroy();
  }

  get asyncId(): number {
    return this.#resource.asyncId();
  }

  get triggerAsyncId(): number {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource(): AsyncResource {
    return this.#resource;
  }
}
