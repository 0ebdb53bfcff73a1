import { defineLazy } from '../internal/lazy.ts';
import { assertions } from '../internal/test/context.ts';
import { addHook, define } from '../internal/test/define.ts';
import { enclosingTest } from '../internal/test/harness.ts';
import { MockTracker } from '../internal/test/mock/tracker.ts';
import {
  currentTest,
  type HookName,
  type Limits,
  type TestOptions,
} from '../internal/test/test.ts';
import { validateFunction, validateString } from '../internal/validate.ts';

function definer(kind: 'test' | 'suite', forced?: TestOptions) {
  return function test(...args: unknown[]): Promise<void> {
    const parent = enclosingTest();
    const { ended } = parent.add(define(kind, args, test, forced));
    // A suite's tests start only once its function has ended, so it must not wait for them.
    return parent.definition.kind === 'suite' ? Promise.resolve() : ended;
  };
}

function withShorthands(kind: 'test' | 'suite') {
  const marks = ['expectFailure', 'skip', 'todo', 'only'];
  return Object.assign(
    definer(kind),
    Object.fromEntries(marks.map((mark) => [mark, definer(kind, { [mark]: true })])),
  );
}

const hook = (name: HookName) => (body: unknown, options?: Limits) =>
  addHook(enclosingTest(), name, body, options);
const test = withShorthands('test');
const suite = withShorthands('suite');

defineLazy(test, {
  run: () => load<typeof import('../internal/test/runner.ts')>('../internal/test/runner.ts').run,
  snapshot: () =>
    load<typeof import('../internal/test/snapshots.ts')>('../internal/test/snapshots.ts')
      .snapshotSettings,
});

export default Object.assign(test, {
  test,
  it: test,
  suite,
  describe: suite,
  before: hook('before'),
  after: hook('after'),
  beforeEach: hook('beforeEach'),
  afterEach: hook('afterEach'),
  getTestContext: () => currentTest.getStore()?.context,
  mock: new MockTracker(),
  assert: {
    register(name: unknown, check: unknown): void {
      validateString(name, 'name');
      validateFunction(check, 'fn');
      assertions.set(name, check);
    },
  },
});
