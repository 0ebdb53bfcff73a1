// `TracingChannel`: five channels that tell the story of one call.
import { invalidArgType } from '../errors.ts';
import { validateFunction } from '../validate.ts';
import { Channel, channel } from './channel.ts';

const STAGES = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'] as const;
type Stages<Each> = Record<(typeof STAGES)[number], Each>;
type Trace = { error?: unknown; result?: unknown };

function channelFor(given: string | Stages<Channel>, stage: keyof Stages<0>): Channel {
  if (typeof given === 'string') return channel(`tracing:${given}:${stage}`);
  if (typeof given !== 'object' || given === null) {
    throw invalidArgType('nameOrChannels', ['string', 'object', 'TracingChannel'], given);
  }
  if (given[stage] instanceof Channel) return given[stage];
  throw invalidArgType(`nameOrChannels.${stage}`, ['Channel'], given[stage]);
}

export class TracingChannel {
  declare start: Channel;
  declare end: Channel;
  declare asyncStart: Channel;
  declare asyncEnd: Channel;
  declare error: Channel;

  constructor(given: string | Stages<Channel>) {
    for (const stage of STAGES)
      Object.defineProperty(this, stage, { value: channelFor(given, stage) });
  }

  get hasSubscribers(): boolean {
    return (
      this.start.hasSubscribers ||
      this.end.hasSubscribers ||
      this.asyncStart.hasSubscribers ||
      this.asyncEnd.hasSubscribers ||
      this.error.hasSubscribers
    );
  }

  subscribe(handlers: Partial<Stages<Callback>>): void {
    for (const stage of STAGES) if (handlers[stage]) this[stage].subscribe(handlers[stage]);
  }

  unsubscribe(handlers: Partial<Stages<Callback>>): boolean {
    const left = STAGES.map(
      (stage) => !handlers[stage] || this[stage].unsubscribe(handlers[stage]),
    );
    return left.every(Boolean);
  }

  traceSync(body: Callback, trace: Trace = {}, self?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return body.apply(self, args);
    return this.#bracket(trace, () => {
      trace.result = body.apply(self, args);
      return trace.result;
    });
  }

  tracePromise(body: Callback, trace: Trace = {}, self?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return body.apply(self, args);
    const announce = () => {
      this.asyncStart.publish(trace);
      this.asyncEnd.publish(trace);
    };
    const resolved = (result: unknown) => {
      trace.result = result;
      announce();
      return result;
    };
    const rejected = (error: unknown) => {
      this.#fail(trace, error);
      announce();
      throw error;
    };
    return this.#bracket(trace, () =>
      Promise.resolve(body.apply(self, args)).then(resolved, rejected),
    );
  }

  traceCallback(
    body: Callback,
    position = -1,
    trace: Trace = {},
    self?: unknown,
    ...args: unknown[]
  ) {
    if (!this.hasSubscribers) return body.apply(self, args);
    const callback = args.at(position);
    validateFunction(callback, 'callback');
    const tracer = this;
    function traced(this: unknown, ...outcome: unknown[]) {
      if (outcome[0]) tracer.#fail(trace, outcome[0]);
      else trace.result = outcome[1];
      return tracer.asyncStart.runStores(trace, () => {
        try {
          return (callback as Callback).apply(this, outcome);
        } finally {
          tracer.asyncEnd.publish(trace);
        }
      });
    }
    return this.#bracket(trace, () => body.apply(self, args.with(position, traced)));
  }

  #fail(trace: Trace, error: unknown): void {
    trace.error = error;
    this.error.publish(trace);
  }

  #bracket(trace: Trace, body: () => unknown): unknown {
    return this.start.runStores(trace, () => {
      try {
        return body();
      } catch (error) {
        this.#fail(trace, error);
        throw error;
      } finally {
        this.end.publish(trace);
      }
    });
  }
}
