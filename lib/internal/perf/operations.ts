// Entries for what the built-ins do, made only while an observer wants them.
import { clock } from '../clock.ts';
import { isObserved, publish } from './timeline.ts';

/** Begins to time an operation. Call the result, if there is one, when it has succeeded. */
export function timeOperation(type: string, name: string): ((detail: object) => void) | undefined {
  if (!isObserved(type)) return undefined;
  const { PerformanceNodeEntry } = load<typeof import('./entries.ts')>('./entries.ts');
  const start = clock.peek();
  return (detail) =>
    publish(new PerformanceNodeEntry(name, type, start, clock.peek() - start, detail));
}
