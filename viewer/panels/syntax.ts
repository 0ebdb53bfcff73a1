import Prism from 'prismjs';
import 'prismjs/components/prism-typescript.js';
import 'prismjs/components/prism-jsx.js';
import 'prismjs/components/prism-tsx.js';
import type { Source } from '../format.ts';

export interface Span {
  text: string;
  /** Prism's name for the token. Empty for plain text. */
  type: string;
}

// Where the engine ends a line, so that its line numbers fit.
const LINE_END = /\r\n|[\n\r\u2028\u2029]/;
// Colour is not worth a pause, and generated code is no clearer for it.
const MOST_CHARACTERS = 100_000;
const LONGEST_LINE = 1000;

const GRAMMARS: [RegExp, string][] = [
  [/\.html?$/, 'markup'],
  [/\.[cm]?ts$/, 'typescript'],
  [/\.tsx$/, 'tsx'],
  [/\.jsx$/, 'jsx'],
];

export function colouredLines({ name, text = '' }: Source): Span[][] {
  const plain = text.split(LINE_END);
  if (plain.at(-1) === '') plain.pop();
  if (text.length > MOST_CHARACTERS || plain.some((line) => line.length > LONGEST_LINE)) {
    return plain.map((line) => [{ text: line, type: '' }]);
  }
  const lines: Span[][] = plain.map(() => []);
  let line = 0;
  const add = (stream: Prism.TokenStream, type: string): void => {
    if (Array.isArray(stream)) {
      for (const token of stream) add(token, type);
    } else if (typeof stream !== 'string') {
      add(stream.content, stream.type);
    } else {
      stream.split('\n').forEach((piece, index) => {
        if (index > 0) line++;
        if (piece) lines[line].push({ text: piece, type });
      });
    }
  };
  const grammar = GRAMMARS.find(([ending]) => ending.test(name))?.[1] ?? 'javascript';
  add(Prism.tokenize(plain.join('\n'), Prism.languages[grammar]), '');
  return lines;
}
