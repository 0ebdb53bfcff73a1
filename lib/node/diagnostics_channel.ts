import { Channel, channel, hasSubscribers } from '../internal/diagnostics/channel.ts';
import { TracingChannel } from '../internal/diagnostics/tracing.ts';

export default {
  channel,
  hasSubscribers,
  subscribe: (name: string, subscriber: Callback) => channel(name).subscribe(subscriber),
  unsubscribe: (name: string, subscriber: Callback) => channel(name).unsubscribe(subscriber),
  tracingChannel: (given: string) => new TracingChannel(given),
  Channel,
};
