import { invalidArgType, invalidArgValue } from '../errors.ts';
import { formatter } from '../inspect.ts';
import { process } from '../process/object.ts';
import { validateBoolean, validateOneOf, validateString } from '../validate.ts';
import { type ColorStream, wantsColor } from './colors.ts';

const sequence = (code: number | string) => `\x1b[${code}m`;
const DEFAULT_COLOR = 39;

function codesOf(style: unknown): [open: number | string, close: number] {
  if (typeof style === 'string' && style.startsWith('#')) {
    if (!/^#([\da-f]{3}){1,2}$/i.test(style)) {
      throw invalidArgValue('format', style, 'must be a valid hex color (#RGB or #RRGGBB)');
    }
    const digits = style.length === 4 ? style.slice(1).replace(/./g, '$&$&') : style.slice(1);
    return [`38;2;${Uint8Array.fromHex(digits).join(';')}`, DEFAULT_COLOR];
  }
  const { colors } = formatter().inspect;
  const codes = typeof style === 'string' ? colors[style] : undefined;
  if (codes === undefined) validateOneOf(style, 'format', Object.getOwnPropertyNames(colors));
  return codes!;
}

/** A style that ends inside `text` must not end the one around it. */
function resume(text: string, open: number | string, close: number): string {
  const end = sequence(close);
  // Bold and dim share their end, and add up where colours replace each other.
  const again = open === 1 || open === 2 ? end + sequence(open) : sequence(open);
  return text.replaceAll(end, (_, at: number) => (at + end.length < text.length ? again : end));
}

function isStream(value: unknown): value is ColorStream {
  const members = ['write', 'pipe', 'getReader', 'getWriter'];
  return members.some((name) => typeof Object(value)[name] === 'function');
}

export function styleText(
  format: unknown,
  text: string,
  { validateStream = true, stream }: { validateStream?: boolean; stream?: unknown } = {},
): string {
  validateString(text, 'text');
  validateBoolean(validateStream, 'options.validateStream');
  let plain = false;
  if (validateStream) {
    stream ??= process.stdout;
    if (!isStream(stream)) {
      throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
    }
    plain = !wantsColor(stream);
  }
  const styles = [format]
    .flat()
    .filter((style) => style !== 'none')
    .map(codesOf);
  if (plain) return text;
  let opening = '';
  let closing = '';
  for (const [open, close] of styles) {
    opening += sequence(open);
    closing = sequence(close) + closing;
    text = resume(text, open, close);
  }
  return opening + text + closing;
}
