// Events from a test file to its runner. They travel among the file's own output, which keeps the
// two in order: each is a line of JSON after a mark that text does not contain.
import { inspect, inspectCustom } from '../inspect.ts';
import { process } from '../process/object.ts';
import { type TestEvent, type TestFailure, testFailure } from './events.ts';

const MARK = '\u001ebucle:test\u001e';

interface SentFailure {
  failureType: string;
  cause: string | { message: string; shown: string; fields: object };
}

const isPlain = (value: unknown) => ['string', 'number', 'boolean'].includes(typeof value);

function pack({ failureType, message, cause }: TestFailure): SentFailure {
  if (typeof cause === 'string') return { failureType, cause };
  const { name, stack, code, expected, actual, operator } = Object(cause);
  const fields = Object.entries({ name, stack, code, expected, actual, operator }).filter(
    ([, value]) => isPlain(value),
  );
  return {
    failureType,
    cause: { message, shown: inspect(cause), fields: Object.fromEntries(fields) },
  };
}

function unpack({ failureType, cause }: SentFailure): TestFailure {
  if (typeof cause === 'string') return testFailure(cause, failureType);
  const copy = Object.assign(new Error(cause.message), cause.fields, {
    [inspectCustom]: () => cause.shown,
  });
  return testFailure(copy, failureType);
}

export function sendToRunner(event: TestEvent): void {
  const json = JSON.stringify(event, (key, value) => (key === 'error' ? pack(value) : value));
  (process.stdout as { write: Callback }).write(`${MARK}${json}\n`);
}

/** A line of a test file's output, as the file's own text and the event after it, if any. */
export function readLine(line: string): [text: string, event?: TestEvent] {
  const at = line.indexOf(MARK);
  if (at < 0) return [line];
  try {
    const json = line.slice(at + MARK.length);
    return [
      line.slice(0, at),
      JSON.parse(json, (key, value) => (key === 'error' ? unpack(value) : value)),
    ];
  } catch {
    // The file ended, or another process wrote, in the middle of the event.
    return [line];
  }
}
