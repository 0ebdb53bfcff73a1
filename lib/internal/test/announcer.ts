// Tells of tests in the order of their definition, whatever order they end in.
import type { Emit } from './events.ts';
import type { Test } from './test.ts';

interface Progress {
  test: Test;
  /** How many of its subtests are dealt with, and how many of those ran. */
  passed: number;
  told: number;
}

/** Returns a function that emits whatever can be told by now. */
export function createAnnouncer(root: Test, emit: Emit): () => void {
  const path: Progress[] = [{ test: root, passed: 0, told: 0 }];

  function tellResult({ test, told }: Progress, testNumber: number, nesting: number): void {
    const { definition, skip, todo, error, duration } = test;
    const { name, kind, location } = definition;
    if (told > 0) emit({ type: 'test:plan', data: { nesting: nesting + 1, count: told } });
    const details = {
      duration_ms: duration,
      type: kind as 'test' | 'suite',
      ...(error && { error }),
    };
    const marks = skip ? { skip } : todo && { todo };
    emit({
      type: error ? 'test:fail' : 'test:pass',
      data: { name, nesting, testNumber, details, ...marks, ...location },
    });
    for (const message of test.diagnostics)
      emit({ type: 'test:diagnostic', data: { nesting, message, ...location } });
  }

  return () => {
    for (;;) {
      const current = path.at(-1)!;
      const next: Test | undefined = current.test.children[current.passed];
      if (next?.state === 'waiting' || (!next && current.test.state !== 'finished')) return;
      if (!next) {
        path.pop();
        tellResult(current, ++path.at(-1)!.told, path.length - 1);
        continue;
      }
      current.passed++;
      if (next.state === 'omitted') continue;
      const { name, location } = next.definition;
      emit({ type: 'test:start', data: { name, nesting: path.length - 1, ...location } });
      path.push({ test: next, passed: 0, told: 0 });
    }
  };
}
