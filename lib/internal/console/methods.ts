// https://console.spec.whatwg.org/
import { isLoaded } from '../../boot.ts';
import { clock } from '../clock.ts';
import { inspect } from '../inspect.ts';
import { env } from '../process/env.ts';
import { emitWarning } from '../process/warnings.ts';
import { validateArray } from '../validate.ts';
import type { Printer } from './printer.ts';

export const printer = Symbol('printer');

export interface Console {
  [printer]: Printer;
  log(...args: unknown[]): void;
  warn(...args: unknown[]): void;
  error(...args: unknown[]): void;
}

function formatDuration(ms: number): string {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  const seconds = ((ms % 60_000) / 1000).toFixed(3);
  if (ms < 60_000) return `${seconds}s`;
  const [hours, minutes] = [Math.floor(ms / 3_600_000), Math.floor(ms / 60_000) % 60];
  const tail = seconds.padStart(6, '0');
  return hours > 0
    ? `${hours}:${`${minutes}`.padStart(2, '0')}:${tail} (h:mm:ss.mmm)`
    : `${minutes}:${tail} (m:ss.mmm)`;
}

function logElapsed(console: Console, method: string, label: string, extra: unknown[]): void {
  const start = console[printer].times.get(label);
  if (start === undefined) emitWarning(`No such label '${label}' for console.${method}()`);
  else console.log('%s: %s', label, formatDuration(clock.now() - start), ...extra);
}

const toOut = (console: Console, args: unknown[]) =>
  console[printer].print(console[printer].out, args);
const toError = (console: Console, args: unknown[]) =>
  console[printer].print(console[printer].error, args);

function published(name: string, args: unknown[]): unknown[] {
  if (isLoaded('internal/diagnostics/channel')) {
    const { channel, hasSubscribers } = load<typeof import('../diagnostics/channel.ts')>(
      '../diagnostics/channel.ts',
    );
    if (hasSubscribers(name)) channel(name).publish(args);
  }
  return args;
}

function openGroup(console: Console, title: unknown[]): void {
  if (title.length > 0) console.log(...title);
  console[printer].changeDepth(1);
}

// Those that build on `log`, `warn` or `error` call the console's own, which a program may replace.
export const methods = {
  log(...args: unknown[]) {
    toOut(this, published('console.log', args));
  },
  info(...args: unknown[]) {
    toOut(this, published('console.info', args));
  },
  debug(...args: unknown[]) {
    toOut(this, published('console.debug', args));
  },
  warn(...args: unknown[]) {
    toError(this, published('console.warn', args));
  },
  error(...args: unknown[]) {
    toError(this, published('console.error', args));
  },
  dir(value: unknown, options?: object) {
    const { out } = this[printer];
    const settings = { customInspect: false, ...this[printer].inspectOptions(out), ...options };
    this[printer].writeLine(out, inspect(value, settings));
  },
  time(label: unknown = 'default') {
    const name = `${label}`;
    if (this[printer].times.has(name))
      emitWarning(`Label '${name}' already exists for console.time()`);
    else this[printer].times.set(name, clock.now());
  },
  timeEnd(label: unknown = 'default') {
    logElapsed(this, 'timeEnd', `${label}`, []);
    this[printer].times.delete(`${label}`);
  },
  timeLog(label: unknown = 'default', ...extra: unknown[]) {
    logElapsed(this, 'timeLog', `${label}`, extra);
  },
  trace(...args: unknown[]) {
    const traced = { name: 'Trace', message: this[printer].format(this[printer].error, args) };
    Error.captureStackTrace(traced, methods.trace);
    this.error((traced as Error).stack);
  },
  assert(condition?: unknown, ...args: unknown[]) {
    if (condition) return;
    if (typeof args[0] === 'string') this.warn(`Assertion failed: ${args[0]}`, ...args.slice(1));
    else this.warn('Assertion failed', ...args);
  },
  clear() {
    const { out } = this[printer];
    if (!out.isTerminal || env.TERM === 'dumb') return;
    out.write('\x1b[1;1H');
    out.write('\x1b[0J');
  },
  count(label: unknown = 'default') {
    const name = `${label}`;
    const count = (this[printer].counts.get(name) ?? 0) + 1;
    this[printer].counts.set(name, count);
    this.log(`${name}: ${count}`);
  },
  countReset(label: unknown = 'default') {
    if (!this[printer].counts.delete(`${label}`))
      emitWarning(`Count for '${label}' does not exist`);
  },
  group(...title: unknown[]) {
    openGroup(this, title);
  },
  groupEnd() {
    this[printer].changeDepth(-1);
  },
  table(data: unknown, properties?: string[]) {
    if (properties !== undefined) validateArray(properties, 'properties');
    if (data === null || typeof data !== 'object') return this.log(data);
    const { formatTable } = load<typeof import('./table.ts')>('./table.ts');
    this.log(formatTable(data, properties, this[printer].inspectOptions(this[printer].out)));
  },
  dirxml(...args: unknown[]) {
    toOut(this, args);
  },
  groupCollapsed(...title: unknown[]) {
    openGroup(this, title);
  },
} satisfies Record<string, Callback> & ThisType<Console>;

/** Gives `console` its own bound copy of each method of `source`, so that they work detached. */
export function equip(console: object, state: Printer, source: object): void {
  Object.defineProperties(console, {
    [printer]: { value: state },
    _times: { value: state.times, configurable: true },
  });
  for (const name of Object.keys(methods)) {
    const bound = Reflect.get(source, name).bind(console);
    Reflect.set(console, name, Object.defineProperty(bound, 'name', { value: name }));
  }
}
