import type { Micros } from '../format.ts';
import type { Child } from '../widgets/dom.ts';
import { english, type Words } from './english.ts';
import { spanish } from './spanish.ts';

const LANGUAGES = [english, spanish];

/** The words of the language in use. The page is built anew when it changes. */
export let words: Words = english;
let numbers = new Intl.NumberFormat(words.language);

/** Takes the first of the wanted languages that the page has. */
export function chooseLanguage(wanted: readonly (string | undefined)[]): void {
  const known = wanted.map((tag) =>
    LANGUAGES.find(({ language }) => tag?.split('-')[0] === language),
  );
  const chosen = known.find(Boolean) ?? english;
  if (chosen !== words) numbers = new Intl.NumberFormat(chosen.language);
  words = chosen;
}

export function otherLanguage(): string {
  return LANGUAGES.find((each) => each !== words)!.language;
}

/** A later release may write values that have no word here. They are shown as they are. */
export function wordFor(table: Record<string, string>, key: string, otherwise = key): string {
  return Object.hasOwn(table, key) ? table[key] : otherwise;
}

export function phrase(template: string, values: Record<string, Child | number>): Child[] {
  const forms = template.split('|');
  return (values.count === 1 ? forms[0] : forms.at(-1)!).split(/\{(\w+)\}/).map((piece, index) => {
    const value = index % 2 === 0 ? piece : values[piece];
    return typeof value === 'number' ? numbers.format(value) : value;
  });
}

export function say(template: string, values: Record<string, string | number>): string {
  return phrase(template, values).join('');
}

export function duration(micros: Micros, digits = 3): string {
  const [size, unit] = micros < 1e3 ? [1, 'µs'] : micros < 1e6 ? [1e3, 'ms'] : [1e6, 's'];
  return `${numbers.format(Number((micros / size).toPrecision(digits)))} ${unit}`;
}
