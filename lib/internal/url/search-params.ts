// https://url.spec.whatwg.org/#interface-urlsearchparams
import { codedError, invalidThis, missingArgs } from '../errors.ts';
import { inspect, inspectCustom } from '../inspect.ts';
import { validateFunction } from '../validate.ts';
import { defineInterface } from '../web-interface.ts';
import { percentDecode, percentEscape, plusToSpace } from './percent.ts';

type Pair = [name: string, value: string];
type InspectOptions = { depth: number | null; breakLength: number; stylize: Callback };

const usv = (value: unknown) => `${value}`.toWellFormed();
const decode = (text: string) => percentDecode(plusToSpace(text));

function parse(query: string): Pair[] {
  const pairs: Pair[] = [];
  const isPlain = !query.includes('%') && !query.includes('+');
  for (let start = query.startsWith('?') ? 1 : 0, end = 0; start < query.length; start = end + 1) {
    end = query.indexOf('&', start);
    if (end < 0) end = query.length;
    if (end === start) continue;
    let equals = start;
    while (equals < end && query.charCodeAt(equals) !== 0x3d) equals++;
    const name = query.slice(start, equals);
    const value = query.slice(equals + 1, end);
    pairs.push(isPlain ? [name, value] : [decode(name), decode(value)]);
  }
  return pairs;
}

function encode(text: string): string {
  if (!/[^\w*.-]/.test(text)) return text;
  const encoded = encodeURIComponent(text);
  const spaced = text.includes(' ') ? encoded.replaceAll('%20', '+') : encoded;
  return /[!'()~]/.test(text) ? spaced.replace(/[!'()~]/g, percentEscape) : spaced;
}

export function serialize(pairs: Pair[]): string {
  let query = '';
  for (const pair of pairs) query += `${query && '&'}${encode(pair[0])}=${encode(pair[1])}`;
  return query;
}

function readPair(given: unknown): Pair {
  const isIterable =
    Object(given) === given && typeof Object(given)[Symbol.iterator] === 'function';
  const pair = isIterable ? Array.from(given as Iterable<unknown>, usv) : [];
  if (pair.length === 2) return pair as Pair;
  const rule = 'Each query pair must be an iterable [name, value] tuple';
  throw codedError(TypeError, 'ERR_INVALID_TUPLE', rule);
}

function readObject(init: object): Pair[] {
  const iterate = Reflect.get(init, Symbol.iterator);
  if (typeof iterate === 'function') return Array.from(init as Iterable<unknown>, readPair);
  if (iterate != null)
    throw codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable');
  const keys = Object.keys(init);
  const pairs = keys.map((key): Pair => [usv(key), usv((init as Record<string, unknown>)[key])]);
  // An enumerable symbol is a name too, and one that cannot be converted.
  for (const symbol of Object.getOwnPropertySymbols(init)) {
    if (Object.prototype.propertyIsEnumerable.call(init, symbol)) usv(symbol);
  }
  // Two names can become one when their lone surrogates are replaced.
  return keys.every((key) => key.isWellFormed()) ? pairs : [...new Map(pairs)];
}

const nested = (options: InspectOptions, depth: number | null) => ({
  ...options,
  depth: depth === null ? null : options.depth! - 1,
});

class ParamsIterator {
  #params: URLSearchParams;
  #pick: (pair: Pair) => unknown;
  #index = 0;

  constructor(params: URLSearchParams, pick: (pair: Pair) => unknown) {
    access.pairs(params);
    this.#params = params;
    this.#pick = pick;
  }
  static #check(self: ParamsIterator): void {
    if (Object(self) !== self || !(#pick in self)) throw invalidThis('URLSearchParamsIterator');
  }
  next(): IteratorResult<unknown> {
    ParamsIterator.#check(this);
    const pairs = access.pairs(this.#params);
    if (this.#index >= pairs.length) return { value: undefined, done: true };
    return { value: this.#pick(pairs[this.#index++]), done: false };
  }
  [inspectCustom](depth: number, options: InspectOptions): unknown {
    ParamsIterator.#check(this);
    if (depth < 0) return options.stylize('[Object]', 'special');
    const rest = access.pairs(this.#params).slice(this.#index).map(this.#pick);
    const inner = nested(options, depth);
    const items = rest.map((item) => inspect(item, inner));
    const text = inspect(rest, inner).includes('\n')
      ? `\n  ${items.join(',\n  ')}`
      : ` ${items.join(', ')}`;
    return `URLSearchParams Iterator {${text} }`;
  }
}
Object.setPrototypeOf(ParamsIterator.prototype, Iterator.prototype);
Reflect.deleteProperty(ParamsIterator.prototype, 'constructor');
defineInterface({ name: 'URLSearchParams Iterator', prototype: ParamsIterator.prototype });

/** What `URL` needs of the object that mirrors its query. */
export const access = {} as {
  pairs(params: URLSearchParams): Pair[];
  link(params: URLSearchParams, query: string, onChange: () => void): void;
};

export class URLSearchParams {
  #pairs: Pair[];
  #onChange: (() => void) | undefined;

  static {
    access.pairs = (params) => {
      if (Object(params) !== params || !(#pairs in params)) throw invalidThis('URLSearchParams');
      return params.#pairs;
    };
    access.link = (params, query, onChange) => {
      params.#pairs = parse(query);
      params.#onChange = onChange;
    };
  }

  constructor(init: unknown = undefined) {
    if (init === undefined) this.#pairs = [];
    else if (Object(init) === init) this.#pairs = readObject(init as object);
    else this.#pairs = parse(usv(init));
  }

  get size(): number {
    return access.pairs(this).length;
  }
  append(name: string, value: string): void {
    const pairs = access.pairs(this);
    if (arguments.length < 2) throw missingArgs('name', 'value');
    pairs.push([usv(name), usv(value)]);
    this.#onChange?.();
  }
  delete(name: string, value: string | undefined = undefined): void {
    const pairs = access.pairs(this);
    if (arguments.length < 1) throw missingArgs('name');
    const matches = matcher(name, value);
    this.#pairs = pairs.filter((pair) => !matches(pair));
    this.#onChange?.();
  }
  get(name: string): string | null {
    const pairs = access.pairs(this);
    if (arguments.length < 1) throw missingArgs('name');
    const key = usv(name);
    for (const pair of pairs) if (pair[0] === key) return pair[1];
    return null;
  }
  getAll(name: string): string[] {
    const pairs = access.pairs(this);
    if (arguments.length < 1) throw missingArgs('name');
    return pairs.filter(matcher(name)).map((pair) => pair[1]);
  }
  has(name: string, value: string | undefined = undefined): boolean {
    const pairs = access.pairs(this);
    if (arguments.length < 1) throw missingArgs('name');
    return pairs.some(matcher(name, value));
  }
  set(name: string, value: string): void {
    const pairs = access.pairs(this);
    if (arguments.length < 2) throw missingArgs('name', 'value');
    const fresh: Pair = [usv(name), usv(value)];
    const first = pairs.findIndex((pair) => pair[0] === fresh[0]);
    if (first < 0) pairs.push(fresh);
    else {
      pairs[first] = fresh;
      this.#pairs = pairs.filter((pair) => pair === fresh || pair[0] !== fresh[0]);
    }
    this.#onChange?.();
  }
  sort(): void {
    access.pairs(this).sort((a, b) => (a[0] < b[0] ? -1 : a[0] > b[0] ? 1 : 0));
    this.#onChange?.();
  }
  entries() {
    return iterate<Pair>(this, (pair) => [pair[0], pair[1]]);
  }
  forEach(callback: Callback, thisArg: unknown = undefined): void {
    access.pairs(this);
    validateFunction(callback, 'callback');
    for (let index = 0; index < this.#pairs.length; index++) {
      callback.call(thisArg, this.#pairs[index][1], this.#pairs[index][0], this);
    }
  }
  keys() {
    return iterate(this, (pair) => pair[0]);
  }
  values() {
    return iterate(this, (pair) => pair[1]);
  }
  toString(): string {
    return serialize(access.pairs(this));
  }
  declare [Symbol.iterator]: () => IterableIterator<Pair>;

  [inspectCustom](depth: number, options: InspectOptions): unknown {
    const pairs = access.pairs(this);
    if (depth < 0) return options.stylize('[Object]', 'special');
    const show = (extra: object) =>
      pairs.map((pair) => pair.map((text) => inspect(text, { ...options, ...extra })).join(' => '));
    const { name } = this.constructor;
    if (pairs.length === 0) return `${name} {}`;
    const isLong = show({ colors: false, stylize: String }).join(', ').length > options.breakLength;
    return isLong
      ? `${name} {\n  ${show({}).join(',\n  ')} }`
      : `${name} { ${show({}).join(', ')} }`;
  }
}

function matcher(name: unknown, value?: unknown): (pair: Pair) => boolean {
  const key = usv(name);
  const wanted = value === undefined ? undefined : usv(value);
  return (pair) => pair[0] === key && (wanted === undefined || pair[1] === wanted);
}

function iterate<T>(params: URLSearchParams, pick: (pair: Pair) => T): IterableIterator<T> {
  return new ParamsIterator(params, pick) as unknown as IterableIterator<T>;
}

defineInterface(URLSearchParams);
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});
