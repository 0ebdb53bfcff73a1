import type { TestEvent } from '../../internal/test/events.ts';
import { builtinReporters } from '../../internal/test/reporters/open.ts';
import stream from '../stream.ts';

const asGenerator = (name: string) =>
  async function* (events: AsyncIterable<TestEvent>) {
    const reporter = builtinReporters[name](false);
    for await (const event of events) yield reporter(event);
  };

/** Programs call it with `new`, without, or hand it to `compose` as it is. */
function spec(): object {
  const reporter = builtinReporters.spec(false);
  const transform = (event: TestEvent, _: unknown, done: Callback) => done(null, reporter(event));
  return new stream.Transform({ writableObjectMode: true, transform });
}

export default {
  spec,
  tap: asGenerator('tap'),
  junit: asGenerator('junit'),
  dot: asGenerator('dot'),
};
