// https://mimesniff.spec.whatwg.org/#understanding-mime-types
import { codedError } from '../errors.ts';

const NOT_TOKEN = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
const NOT_QUOTABLE = /[^\t -~\x80-\xff]/;
// A name, then a quoted value with whatever trails it, or a bare value.
const PARAMETER = /[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\[\s\S]?)*)[^;]*|([^;]*)))?;?/gy;

const lowerAscii = (text: string) => text.replace(/[A-Z]+/g, (upper) => upper.toLowerCase());

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && '\t\n\r '.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

function invalidSyntax(part: string, text: string, index: number): Error {
  const message = `The MIME syntax for a ${part} in "${text}" is invalid${index < 0 ? '' : ` at ${index}`}`;
  return codedError(TypeError, 'ERR_INVALID_MIME_SYNTAX', message);
}

function checkedToken(token: string, part: string, whole = token): string {
  const index = token.search(NOT_TOKEN);
  if (token === '' || index >= 0) throw invalidSyntax(part, whole, index);
  return token;
}

export class MIMEParams {
  #values = new Map<string, string>();

  get(name: string): string | null {
    return this.#values.get(lowerAscii(`${name}`)) ?? null;
  }
  has(name: string): boolean {
    return this.#values.has(lowerAscii(`${name}`));
  }
  set(name: string, value: string): void {
    const key = lowerAscii(checkedToken(`${name}`, 'parameter name'));
    const text = `${value}`;
    const index = text.search(NOT_QUOTABLE);
    if (index >= 0) throw invalidSyntax('parameter value', text, index);
    this.#values.set(key, text);
  }
  delete(name: string): void {
    this.#values.delete(lowerAscii(`${name}`));
  }
  *entries() {
    yield* this.#values;
  }
  *keys() {
    yield* this.#values.keys();
  }
  *values() {
    yield* this.#values.values();
  }
  [Symbol.iterator]() {
    return this.entries();
  }
  toString(): string {
    const encode = (value: string) =>
      value === '' || NOT_TOKEN.test(value) ? `"${value.replace(/["\\]/g, '\\$&')}"` : value;
    return Array.from(this.#values, ([name, value]) => `${name}=${encode(value)}`).join(';');
  }
  toJSON(): string {
    return this.toString();
  }
}

function parseParameters(text: string): MIMEParams {
  const params = new MIMEParams();
  for (const [, name, quoted, bare = ''] of text.matchAll(PARAMETER)) {
    const value = quoted?.replace(/\\([\s\S])/g, '$1') ?? (trimEnd(bare) || undefined);
    if (value === undefined || name === '' || NOT_TOKEN.test(name)) continue;
    if (!NOT_QUOTABLE.test(value) && !params.has(name)) params.set(name, value);
  }
  return params;
}

export class MIMEType {
  #type: string;
  #subtype: string;
  #params: MIMEParams;

  constructor(input: unknown) {
    const whole = `${input}`;
    const parts = /^[\t\n\r ]*([^/]*)(\/)?([^;]*);?(.*)$/s.exec(trimEnd(whole))!;
    this.#type = lowerAscii(checkedToken(parts[1], 'type', whole));
    if (!parts[2]) throw invalidSyntax('type', whole, -1);
    this.#subtype = lowerAscii(checkedToken(trimEnd(parts[3]), 'subtype', whole));
    this.#params = parseParameters(parts[4]);
  }
  get type(): string {
    return this.#type;
  }
  set type(value: unknown) {
    this.#type = lowerAscii(checkedToken(`${value}`, 'type'));
  }
  get subtype(): string {
    return this.#subtype;
  }
  set subtype(value: unknown) {
    this.#subtype = lowerAscii(checkedToken(`${value}`, 'subtype'));
  }
  get essence(): string {
    return `${this.#type}/${this.#subtype}`;
  }
  get params(): MIMEParams {
    return this.#params;
  }
  toString(): string {
    const params = this.#params.toString();
    return `${this.#type}/${this.#subtype}${params && `;${params}`}`;
  }
  toJSON(): string {
    return this.toString();
  }
}
