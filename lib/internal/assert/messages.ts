// The text of a failed comparison.
import { inspect } from '../inspect.ts';
import { process } from '../process/object.ts';
import { type ColorStream, wantsColor } from '../util/colors.ts';
import { isObject } from './compare.ts';
import { type Edit, editsBetween } from './diff.ts';

export interface Failure {
  actual: unknown;
  expected: unknown;
  operator: string;
  /** Whether to show long values whole. */
  full: boolean;
}

const HEADINGS: Record<string, string> = {
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  deepEqual: 'Expected values to be loosely deep-equal:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
};
const SHORT_PAIR = 12;
const CONTEXT_LINES = 5;
const MAX_LINES = 50;

const PLAIN = { green: '', red: '', gray: '', white: '', blue: '' };
const COLORED = {
  green: '\x1b[32m',
  red: '\x1b[31m',
  gray: '\x1b[90m',
  white: '\x1b[39m',
  blue: '\x1b[34m',
};
type Palette = typeof PLAIN;

const show = (value: unknown) =>
  inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: Number.POSITIVE_INFINITY,
    showHidden: false,
    showProxy: false,
    sorted: true,
    getters: true,
  });

const haveIdentity = (a: unknown, b: unknown) =>
  (isObject(a) && isObject(b)) || (typeof a === 'function' && typeof b === 'function');
const clip = (text: string, limit: number, keep = limit - 3) =>
  text.length > limit ? `${text.slice(0, keep)}...` : text;

function compareLines(failure: Failure, actual: string, expected: string, palette: Palette) {
  const { green, red, white } = palette;
  const strings = [failure.actual, failure.expected].filter(
    (value) => typeof value === 'string',
  ).length;
  const length = actual.length + expected.length;
  if (length - 2 * strings <= SHORT_PAIR && (failure.actual !== 0 || failure.expected !== 0)) {
    return { legend: '', body: `${actual} !== ${expected}` };
  }
  if (strings === 2 && palette === COLORED) {
    const paint = ([side, character]: Edit) =>
      `${[red, white, green][side + 1]}${character}${white}`;
    const body = `\n${editsBetween(actual, expected).map(paint).join('')}`;
    return { legend: `${green}actual${white} ${red}expected${white}`, body };
  }
  let body = `\n${green}+${white} ${actual}\n${red}- ${white}${expected}`;
  const stderr = process.stderr as { isTTY?: boolean; columns: number } | undefined;
  if (length <= (stderr?.isTTY ? stderr.columns : 80)) {
    const at = actual.split('').findIndex((character, index) => character !== expected[index]);
    if (at > 2) body += `\n${' '.repeat(at + 2)}^`;
  }
  return { body };
}

function printEdits(edits: Edit[], palette: Palette, isPartial: boolean) {
  const { green, red, gray, white, blue } = palette;
  const lines: string[] = [];
  let skipped = false;
  let common: string[] = [];
  for (const [side, line] of edits) {
    if (side === 0) {
      common.push(`${white}  ${line}`);
      continue;
    }
    // An ellipsis that stood for one line would save nothing.
    if (common.length > CONTEXT_LINES + 2) {
      common = [...common.slice(0, CONTEXT_LINES), `${blue}...${white}`, common.at(-1)!];
      skipped = true;
    }
    const extra = isPartial
      ? `${gray}${gray ? ' ' : '+'} ${line}${white}`
      : `${green}+${white} ${line}`;
    lines.push(...common, side > 0 ? extra : `${red}-${white} ${line}`);
    common = [];
  }
  lines.push(...common.slice(0, CONTEXT_LINES));
  return { body: `\n${lines.join('\n').trimEnd()}`, skipped };
}

/** An error's stack would differ every time. */
function withoutStack(error: Error, seen = new Set<unknown>()): Error {
  const { stack: _, ...own } = Object.getOwnPropertyDescriptors(error) as PropertyDescriptorMap;
  const cause = own.cause?.value;
  if (cause instanceof Error && !seen.add(error).has(cause))
    own.cause.value = withoutStack(cause, seen);
  const copy = Object.create(Object.getPrototypeOf(error), own);
  if (!own.message) Object.defineProperty(copy, 'message', { value: error.message });
  return copy;
}

export function describeDifference(failure: Failure, custom?: string): string {
  const { operator, full } = failure;
  const areErrors = failure.actual instanceof Error && failure.expected instanceof Error;
  const [actual, expected] = [failure.actual, failure.expected].map((value) =>
    show(areErrors ? withoutStack(value as Error) : value),
  );
  const [actualLines, expectedLines] = [actual.split('\n'), expected.split('\n')];
  const palette = wantsColor(process.stderr as ColorStream) ? COLORED : PLAIN;
  const { green, red, gray, white } = palette;
  const isPartial = operator === 'partialDeepStrictEqual';
  const isByReference =
    operator === 'strictEqual' && haveIdentity(failure.actual, failure.expected);
  let heading = isByReference
    ? 'Expected "actual" to be reference-equal to "expected":'
    : HEADINGS[operator];
  let parts: { body: string; legend?: string; skipped?: boolean };

  const areLines = actualLines.length === 1 && expectedLines.length === 1;
  if (areLines && !(isObject(failure.actual) && isObject(failure.expected))) {
    parts = compareLines(failure, actual, expected, palette);
  } else if (actual === expected) {
    heading = 'Values have same structure but are not reference-equal:';
    const skipped = !full && actualLines.length > MAX_LINES;
    parts = {
      legend: '',
      skipped,
      body: skipped ? `${actualLines.slice(0, MAX_LINES).join('\n')}\n...}` : actual,
    };
  } else {
    const sameButForComma = (a: string, b: string) => a === b || `${a},` === b || a === `${b},`;
    const edits = editsBetween(
      actualLines,
      expectedLines,
      isObject(failure.actual) ? sameButForComma : undefined,
    );
    parts = printEdits(edits, palette, isPartial);
    if (isPartial)
      parts.legend = `${gray}${gray ? '' : '+ '}actual${white} ${red}- expected${white}`;
  }
  const { body, skipped, legend = `${green}+ actual${white} ${red}- expected${white}` } = parts;
  return `${custom || heading}\n${legend}${skipped ? '\n... Skipped lines' : ''}\n${body}\n`;
}

export const showsDifference = (operator: string): boolean =>
  ['strictEqual', 'deepStrictEqual', 'partialDeepStrictEqual'].includes(operator);

function describeSameness({ actual, operator, full }: Failure): string {
  const isByReference = operator === 'notStrictEqual' && haveIdentity(actual, actual);
  const heading = isByReference
    ? 'Expected "actual" not to be reference-equal to "expected":'
    : HEADINGS[operator];
  let lines = show(actual).split('\n');
  if (!full && lines.length > MAX_LINES) lines = [...lines.slice(0, MAX_LINES - 4), '...'];
  if (lines.length > 1) return `${heading}\n\n${lines.join('\n')}\n`;
  return `${heading}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
}

export function describeFailure(failure: Failure): string {
  const { operator, full } = failure;
  if (showsDifference(operator)) return describeDifference(failure);
  if (operator === 'notStrictEqual' || operator === 'notDeepStrictEqual')
    return describeSameness(failure);
  const texts = [show(failure.actual), show(failure.expected)];
  if (operator === 'notDeepEqual' && texts[0] === texts[1]) {
    return `${HEADINGS[operator]}\n\n${full ? texts[0] : clip(texts[0], 1024)}`;
  }
  const [actual, expected] = texts.map((text) => (full ? text : clip(text, 512)));
  if (operator === 'deepEqual')
    return `${HEADINGS[operator]}\n\n${actual}\n\nshould loosely deep-equal\n\n${expected}`;
  if (operator !== 'notDeepEqual') return `${actual} ${operator} ${expected}`;
  return `Expected values not to be loosely deep-equal:\n\n${actual}\n\nshould not loosely deep-equal\n\n${expected}`;
}
