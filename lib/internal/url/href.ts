// Parsing, with a short cut for the many web addresses that are serialized already.
import { ada } from './native.ts';

// Each pattern accepts only what the parser would leave as it is, and less than all of that.
const LABEL = '(?!xn--)[a-z][a-z\\d-]{0,62}';
const HOST = `(?:(?:${LABEL}\\.){0,8}${LABEL}|127\\.0\\.0\\.1)`;
const PORT = '(?::(?:[1-5]\\d{4}|[1-9]\\d{3}))?';
const TARGET = '/[\\w!$%&()*+,./:;=?@~-]*$';
const SERIALIZED = new RegExp(`^https?://${HOST}${PORT}${TARGET}`);
const SERIALIZED_TARGET = new RegExp(`^(?!//)${TARGET}`);
const MAYBE_DOT_SEGMENT = /\/(?:\.|%2[eE])/;

let lastBase: string | undefined;
/** All of `lastBase` that comes before its path, if it is a web address. */
let lastRoot: string | undefined;

function rootOf(base: string): string | undefined {
  if (base !== lastBase) {
    lastRoot = /^https?:\/\/[^/]+/.exec(toHref(base) ?? '')?.[0];
    lastBase = base;
  }
  return lastRoot;
}

/** Undefined if `input` is no URL. */
export function toHref(input: string, base?: string): string | undefined {
  const pattern = base === undefined ? SERIALIZED : SERIALIZED_TARGET;
  if (pattern.test(input) && !MAYBE_DOT_SEGMENT.test(input)) {
    const root = base === undefined ? '' : rootOf(base);
    if (root !== undefined) return root + input;
  }
  return ada.parse(input, base);
}
