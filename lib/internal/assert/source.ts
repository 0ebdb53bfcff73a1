// Finds the text of the call that failed.

import { captureFrames } from '../stack-traces.ts';
import { introspection } from '../util/introspection.ts';

type Token = { start: number; end: number; type: { label: string } };

function* tokensOf(line: string): Generator<Token> {
  const { tokenizer } = load<{ tokenizer(code: string, options: object): Iterable<Token> }>(
    'acorn',
  );
  try {
    yield* tokenizer(line, { ecmaVersion: 'latest' });
  } catch {
    // One line of a program need not be well formed on its own.
  }
}

/** As much of the current call of `callee` as is on its first line. */
export function sourceOfCall(callee: unknown): string | undefined {
  const traced = captureFrames({}, callee, 1);
  const [line, column] = introspection.sourcePosition(traced) ?? [];
  if (!line || column === undefined) return undefined;

  // V8 points at the last name of `assert.ok`, so the call starts where that chain does.
  let start = column;
  let continuesChain = false;
  let depth = 0;
  let end = line.length;
  for (const token of tokensOf(line)) {
    const { label } = token.type;
    if (token.start <= column) {
      if (label === 'name' && !continuesChain) start = token.start;
      continuesChain = ['.', '?.', '['].includes(label);
    }
    if (token.start < column) continue;
    if (label === '(') depth++;
    if ((label === ')' && --depth === 0) || (label === ';' && depth === 0)) {
      end = label === ';' ? token.start : token.end;
      break;
    }
  }
  const spell = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return line.slice(start, end).replace(/[^\t\P{Cc}]/gu, spell);
}
