import { validateString } from '../validate.ts';

const NAME = /[ \t]*(?:export[ \t]+)?([^=#\s][^=\n]*)=[ \t]*/y;

/** The assignments of a `.env` file. */
export function parseEnv(content: string): Record<string, string> {
  validateString(content, 'content');
  const text = `${content.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n')}\n`;
  const found = new Map<string, string>();
  for (let at = 0; at < text.length; at = text.indexOf('\n', at) + 1) {
    NAME.lastIndex = at;
    const name = NAME.exec(text)?.[1].trim();
    if (name === undefined) continue;
    at = NAME.lastIndex;
    const quote = text[at];
    const closing = `'"\``.includes(quote) ? text.indexOf(quote, at + 1) : -1;
    if (closing < 0) {
      found.set(name, text.slice(at, text.indexOf('\n', at)).split('#', 1)[0].trim());
      continue;
    }
    const quoted = text.slice(at + 1, closing);
    found.set(name, quote === '"' ? quoted.replaceAll('\\n', '\n') : quoted);
    at = closing;
  }
  return Object.setPrototypeOf(
    Object.fromEntries([...found].sort(([a], [b]) => (a < b ? -1 : 1))),
    null,
  );
}
