// Reads the user's actions from `--input` and `--click`.
import { option, optionValues } from '../../internal/launch.ts';
import { EXIT_WRONG_CALL, quit, warn } from '../diagnostics.ts';
import { document } from '../dom/jsdom.ts';
import { readGivenFile } from '../given-file.ts';
import { decode } from '../scripts/sources.ts';
import { isKnownKey } from './keys.ts';

export interface Action {
  /** Where it was asked for, for messages. */
  place: string;
  /** Milliseconds after the load event. */
  at: number;
  verb: string;
  selector: string | undefined;
  values: string[];
}

const NUMBER = String.raw`(\d+(?:\.\d+)?)`;
const SELECTOR = String.raw`(?<selector>\S+)`;

/** What follows each verb: in words, and as a pattern. */
const FORMS = new Map<string, [usage: string, pattern: string]>([
  ['click', [' SELECTOR', String.raw`\s+(?<selector>\S.*?)\s*`]],
  ['hover', [' SELECTOR', String.raw`\s+(?<selector>\S.*?)\s*`]],
  ['type', [' SELECTOR TEXT', String.raw`\s+${SELECTOR}\s(.+)`]],
  ['key', [' SELECTOR KEY', String.raw`\s+${SELECTOR}\s+(\S+)\s*`]],
  ['scroll', [' Y', String.raw`\s+${NUMBER}\s*`]],
  ['resize', [' WIDTH HEIGHT', String.raw`\s+${NUMBER}\s+${NUMBER}\s*`]],
  ['hide', ['', String.raw`\s*`]],
  ['show', ['', String.raw`\s*`]],
]);
/** Long enough for an app that renders in a task after `load`. */
const CLICK_AT = 100;

function parseLine(line: string, place: string): Action {
  const refuse = (problem: string) => quit(`${place}: ${problem}`, EXIT_WRONG_CALL);
  const [, at, verb, rest] =
    line.match(new RegExp(String.raw`^\s*${NUMBER}\s+(\S+)(.*)$`, 's')) ?? [];
  if (at === undefined) refuse(`expected a time in milliseconds and an action, not "${line}"`);
  const [usage, pattern] =
    FORMS.get(verb) ?? refuse(`"${verb}" is not one of ${[...FORMS.keys()].join(', ')}`);
  const match =
    rest.match(new RegExp(`^${pattern}$`, 's')) ?? refuse(`expected "AT_MS ${verb}${usage}"`);
  const selector = match.groups?.selector;
  const values = match.slice(selector ? 2 : 1);
  if (verb === 'key' && !isKnownKey(values[0])) refuse(`"${values[0]}" is not the name of a key`);
  try {
    if (selector) document.querySelector(selector);
  } catch {
    refuse(`"${selector}" is not a valid selector`);
  }
  if (line.includes('\ufffd')) warn(`${place}: a character is unreadable. Save the file as UTF-8`);
  return { place, at: Number(at), verb, selector, values };
}

export function readActions(): Action[] {
  const file = option('--input');
  const lines = file === undefined ? [] : decode(readGivenFile(file)).split(/\r\n?|\n/);
  return [
    ...optionValues('--click').map((each) => parseLine(`${CLICK_AT} click ${each}`, '--click')),
    ...lines.flatMap((line, index) =>
      /^\s*(#|$)/.test(line) ? [] : parseLine(line, `${file}:${index + 1}`),
    ),
  ];
}
