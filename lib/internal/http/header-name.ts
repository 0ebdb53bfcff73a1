// Programs send few header names, and often the same value under each. What has passed the checks
// once is remembered, so that it is neither checked nor put into a line again.
import { validateHeaderName, validateHeaderValue } from './checks.ts';
import { interned } from './native.ts';

const MOST_REMEMBERED = 1000;
const LONGEST_REMEMBERED = 256;
const NO_VALUE = Symbol('no value');

/** V8 keeps joined text as a tree until it is read, and would walk the tree for every head. */
export function flat(text: string): string {
  flattened.lastCode = text.charCodeAt(0);
  return text;
}
const flattened = { lastCode: 0 };

export class HeaderName {
  declare readonly given: string;
  /** In lower case. */
  declare readonly key: string;
  declare private lastValue: unknown;
  declare private lastLine: string;

  constructor(given: string) {
    this.given = interned(given);
    this.key = interned(given.toLowerCase());
    this.lastValue = NO_VALUE;
    this.lastLine = '';
  }

  validate(value: unknown, lenient: boolean): void {
    if (value !== this.lastValue) validateHeaderValue(this.given, value, lenient);
  }

  /** An object may read differently each time, so the text that is checked is the text sent. */
  lineFor(value: unknown, lenient: boolean, isChecked: boolean): string {
    if (value === this.lastValue) return this.lastLine;
    const isPrimitive = typeof value === 'string' || typeof value === 'number';
    const text = isPrimitive || value === undefined ? value : `${value}`;
    if (!isChecked || !isPrimitive) validateHeaderValue(this.given, text, lenient);
    const line = flat(`${this.given}: ${text}\r\n`);
    if (isPrimitive && !lenient && line.length <= LONGEST_REMEMBERED) {
      this.lastValue = value;
      this.lastLine = line;
    }
    return line;
  }
}

const known = new Map<unknown, HeaderName>();

export function checkedName(name: unknown): HeaderName {
  const found = known.get(name);
  if (found !== undefined) return found;
  validateHeaderName(name);
  const made = new HeaderName(name);
  if (known.size === MOST_REMEMBERED) known.clear();
  if (name.length <= LONGEST_REMEMBERED) known.set(made.given, made);
  return made;
}

export const keyToFind = (name: string): string => known.get(name)?.key ?? name.toLowerCase();
